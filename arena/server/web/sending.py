"""This module sends the large published files: compressed, and only if the client lacks them."""

import gzip
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from flask import Response, request

from arena.runner.copies import stamp_of
from arena.server.web.visit import ladder


@lru_cache(maxsize=8)
def _prepared(path: Path, stamp: object, is_packed: bool) -> tuple[bytes, str]:
    """Return a file's bytes and their tag. `stamp` is only part of the cache's key."""
    contents = path.read_bytes()
    if is_packed:
        contents = gzip.compress(contents, compresslevel=3, mtime=0)
    return contents, sha256(contents).hexdigest()[:20]


def send_published(name: str, mimetype: str) -> Response:
    """Answer with a file that the publisher writes, and that anybody may read."""
    path, is_packed = ladder().published / name, bool(request.accept_encodings["gzip"])
    contents, tag = _prepared(path, stamp_of(path), is_packed)
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding", "ETag": f'"{tag}"'}
    if request.if_none_match.contains_weak(tag):
        return Response(status=304, headers=headers)
    if is_packed:
        headers["Content-Encoding"] = "gzip"
    return Response(contents, mimetype=mimetype, headers=headers)
