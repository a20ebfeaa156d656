"""This module keeps compiled templates, which take longer to make than a small report does."""

from contextlib import suppress

from jinja2 import FileSystemBytecodeCache
from jinja2.bccache import Bucket

from arena.common.errors import ArenaError
from arena.common.housekeeping import cache_folder
from arena.version import VERSION


class _TemplateCache(FileSystemBytecodeCache):
    """This is Jinja's cache on disk, except that a failure to write to it is no error."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A full or read-only cache must not cost anybody their report.
            super().dump_bytecode(bucket)


def template_cache() -> FileSystemBytecodeCache | None:
    """Return the cache of this version's templates, or None if the user can have no cache."""
    try:
        return _TemplateCache(str(cache_folder("templates")), f"{VERSION}-%s")
    except ArenaError:
        return None
