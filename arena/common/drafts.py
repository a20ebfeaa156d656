"""A folder in a cache is filled under another name, so that no process finds half of it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.common import held_files


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which then becomes `target` unless another process made it."""
    draft = Path(tempfile.mkdtemp(dir=target.parent))
    try:
        yield draft
        held_files.replace(draft, target)
    except OSError:
        if not target.is_dir():
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
