"""This module hashes an entry's code in such a way that a lightly disguised copy has the same hash.

Comments, layout and file names make no difference. A file can take any time to read, so call it
through `run_limited`.
"""

import ast
import warnings
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

MAX_BYTES = 1_000_000  # This is for all of an entry's code together.
# A file with one of these suffixes counts as code. Notes, data and settings do not.
_SUFFIXES = (
    ".py .c .h .cpp .cc .cxx .hpp .js .mjs .cjs .ts .sh .java .kt .scala .cs .go .rs .hs .ml .jl"
    " .lua .pl .rb .rkt"
).split()


def code_hash(files: list[Path]) -> str:
    """Return a hash of the code in these files, or "" if they hold none or over `MAX_BYTES`."""
    sources = [file for file in files if file.suffix.lower() in _SUFFIXES]
    if sum(file.stat().st_size for file in sources) > MAX_BYTES:
        return ""
    tokens = [_tokens(file.read_bytes(), file.suffix.lower()) for file in sources]
    texts = sorted(map(ascii, filter(None, tokens)))
    return sha256("".join(texts).encode()).hexdigest()[:24] if texts else ""


def _tokens(source: bytes, suffix: str) -> list[str]:
    """Return what a file says, without its comments and its layout."""
    if suffix == ".py":
        # Python's own parser is quicker than Pygments, and knows which indentation has a meaning.
        try:
            with warnings.catch_warnings(action="ignore"):
                statements = ast.parse(source).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
        else:
            return list(_tree_tokens(statements))
    return list(_lexed_tokens(source.decode("utf-8-sig", errors="replace"), suffix))


def _tree_tokens(statements: list[ast.stmt]) -> Iterator[str]:
    """Yield the parts of Python's statements. Unused fields, which versions add, are left out."""
    waiting: list[object] = [*_without_docstrings(statements)]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, ast.AST):
            # Python refuses to write a very long number in decimal.
            yield hex(node) if type(node) is int else repr(node)
            continue
        shape = type(node).__name__
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                if items := _without_docstrings(value):
                    shape += f" {name} {len(items)}"
                    waiting += items
            elif value is not None and name != "ctx":
                shape += f" {name}"
                waiting.append(value)
        yield shape


def _without_docstrings(items: list[ast.stmt]) -> list[ast.stmt]:
    """Leave out each statement that is only a constant, such as a docstring, which is a comment."""
    return [
        item
        for item in items
        if not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant))
    ]


def _lexed_tokens(text: str, suffix: str) -> Iterator[str]:
    """Yield a file's tokens. Blanks count only within a string."""
    # Most entries are Python, and need not wait for these.
    from pygments.lexers import get_lexer_for_filename
    from pygments.token import Comment, String, is_token_subtype

    for kind, token in get_lexer_for_filename(f"code{suffix}").get_tokens(text):
        # Pygments counts C's preprocessor among the comments.
        is_directive = kind in (Comment.Preproc, Comment.PreprocFile)
        if kind is String.Doc or (is_token_subtype(kind, Comment) and not is_directive):
            continue
        if is_token_subtype(kind, String):
            yield token
        else:
            yield from "".join(token.split())  # Where a token ends can depend on the blanks.
