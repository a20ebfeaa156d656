"""This module cuts a PGN file into tokens, and leaves out its comments.

It holds only a small window of the file, however long the lines and the comments are.
"""

import re
from collections.abc import Iterator
from typing import BinaryIO

# A window is twice as long as the step by which it moves on, so that it holds whole matches.
_STEP = 16_384
_SEARCH_STEP = 1024
_TAG_LINE = rb'[\r\n](?:\xef\xbb\xbf)?[ \t]*+\[\s*+%b\s*+"'  # This starts a line with a tag.
_PARTS = {
    # A value is read by the standard if it can be. Some programs escape no quote or backslash.
    b"tag": rb"""
        \[ \s*+ (?P<name>[\w+\#=:-]++) \s*+
        " (?: (?P<value>(?:[^"\\\r\n]++|\\[^\r\n])*+) " \s*+ \]
            | (?P<loose_value>[^\r\n]*?) " [ \t]*+ \] (?=[ \t]*+(?:[\r\n\[{*\d]|\Z)) )
    """,
    # A comment that outgrows the window, or has a line with a tag, is left to `read_tokens`.
    b"comment": rb"\{(?:[^}\r\n]++|(?!%b)[\r\n])*+\}|;[^\r\n]*+(?=[\r\n])" % (_TAG_LINE % rb"\w++"),
}
_TOKEN = re.compile(
    rb"""
      (?P<tag> %(tag)b )
    | (?P<broken_tag> \[ [ \t]*+ \w [^\r\n]*+ (?: \r?\n [^\r\n\["]*+ "\] )? )
    | (?P<result> 1-0 | 0-1 | 1/2-1/2 | \xc2\xbd-\xc2\xbd | \* )
    | (?:\A|[\r\n]) [ \t]*+ (?: (?P<first_number> 1\.(?!\.) ) | (?P<escape> %% ) )
    | (?P<ignored> \d++\.++ | \$\d++ | %(comment)b | \xef\xbb\xbf | \x1a )
    | (?P<brace> \{ )
    | (?P<semicolon> ; )
    | (?P<open> \( )
    | (?P<close> \) )
    | (?P<word> [^\s(){};$*] [^\s(){};$*\[]*+ )
    """
    % _PARTS,
    re.VERBOSE,
)
_LINE_END = re.compile(rb"[\r\n]")
_BRACE = re.compile(rb"[{}]")
_CLOSE_OR_TAG = re.compile(rb"\}|" + _TAG_LINE % rb"\w++")
_CLOSE_OR_RESULT_TAG = re.compile(rb"\}|" + _TAG_LINE % b"Result")

# A token is its kind, its offset in the file, and its match. The kinds are the names of the groups
# in `_TOKEN`. A `brace` is yielded only if it is never closed, and a `quoted_game` stands for a
# comment that holds a game's tags.
Token = tuple[str, int, re.Match[bytes]]


def _find(file: BinaryIO, pattern: re.Pattern[bytes], start: int) -> tuple[int, bytes]:
    """Return the offset and first byte of the next match, or the file's end and no byte."""
    while True:
        file.seek(start)
        window = file.read(2 * _SEARCH_STEP)
        is_last = len(window) < 2 * _SEARCH_STEP
        if (match := pattern.search(window)) and (is_last or match.start() < _SEARCH_STEP):
            return start + match.start(), match[0][:1]
        if is_last:
            return start + len(window), b""
        start += _SEARCH_STEP


def _skip_comment(file: BinaryIO, start: int) -> tuple[int, str]:
    """Return where to go on after the `{` at `start`, and the kind of token to yield, if any.

    A comment may hold lines that look like tags. But if another `{` or the file's end follows them
    before any `}`, the comment was left open, and they are the next game's.
    """
    stop, byte = _find(file, _CLOSE_OR_TAG, start)
    if byte == b"}":
        return stop + 1, ""
    brace_at, brace = _find(file, _BRACE, stop)
    if brace != b"}":
        return stop, "brace"
    _, byte = _find(file, _CLOSE_OR_RESULT_TAG, stop)
    return brace_at + 1, "" if byte == b"}" else "quoted_game"


def read_tokens(file: BinaryIO) -> Iterator[Token]:
    """Yield the tokens from the file's present position on."""
    start = file.tell()
    while True:
        file.seek(start)
        if not (window := file.read(2 * _STEP)):
            return
        next_start = start + min(len(window), _STEP)
        for match in _TOKEN.finditer(window):
            if match.start() >= _STEP:
                break
            kind = str(match.lastgroup)
            offset = start + match.start(kind)
            if kind in ("semicolon", "escape"):
                next_start, _ = _find(file, _LINE_END, offset)
                break
            if kind == "brace":
                next_start, kind = _skip_comment(file, offset)
                if kind:
                    yield kind, offset, match
                break
            if match.end() > _STEP:
                next_start = start + match.end()
            if kind != "ignored":
                yield kind, offset, match
        start = next_start
