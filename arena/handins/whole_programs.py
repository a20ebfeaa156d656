"""With `whole_programs`, this module tells a bot that runs by itself from an entry for a harness.

It goes by the files' names and text, since nothing of a stranger's may be run to find out.
"""

import re
from pathlib import Path

from arena.config.bots import BOT_FILE
from arena.handins.expected_file import EntryFile, ExpectedFile
from arena.handins.sources import (
    COMPILED_SUFFIXES,
    PROGRAM_SUFFIXES,
    code_of,
    first_bytes,
    suffix_of,
    without_txt,
)
from arena.process import system
from arena.records.bots import HarnessCopy

_COMMENT = re.compile(r'(?m)^[ \t"]*+(?:#|//).*')
_USES_SDK = re.compile(
    r"arena\.sdk\S{,20} +import +(?:\([^)]{,200}|.{,200})(?:\brun\b|\*)"
    r"|\bsdk\.run\(|import +arena\.sdk +as\b"
)
_GREETS = re.compile(r"""(?:["'`]|echo +)(?:ready\b|uciok|genmove)""")
_READS = re.compile(r"(?i)stdin|input\(|scanf|gets|\bcin\b|\bread|System\.in|open\(0")
_DEFINITION = re.compile(r'(?m)(?:^|")(?:def|class|function) +(\w+)')


def is_whole_program(entry: ExpectedFile, harness: HarnessCopy) -> bool:
    """Tell whether an entry is a bot in its own right, which needs no harness."""
    own = [file for file in entry.files if not entry.is_harness_file(file)]
    programs = [file for file in own if _is_program(file.path)]
    programs = [file for file in programs if not file.is_test] or programs
    named = entry.by_name()
    if any(_fills_template(file, harness) for file in named):
        return any(_plays_hand_in(file, named, entry, harness) for file in programs)
    # A changed copy of the harness's own program is no sign of anything.
    programs = [
        file
        for file in programs
        if named or not (entry.has_harness_name(file) and _imports_hand_in(file, harness))
    ]
    if any(_speaks(file.path) for file in programs):
        return True
    if named:
        return False
    if any(file.path.name == BOT_FILE for file in own):
        return True
    if not harness.hand_in:
        return False
    if not (candidates := entry.with_suffix()):
        return bool(programs) or any(suffix_of(one.path) in system.PROGRAM_SUFFIXES for one in own)
    has_main = any(without_txt(file.path.name) in ("bot.py", "main.py") for file in programs)
    return has_main and not any(_fills_template(file, harness) for file in candidates)


def _plays_hand_in(
    file: EntryFile, named: list[EntryFile], entry: ExpectedFile, harness: HarnessCopy
) -> bool:
    """Tell whether a program of the author's own speaks the protocol for the filled-in template.

    An example that merely lies beside the template must not play in its place.
    """
    if file in named:
        return _speaks(file.path) and not (harness.template and _speaks(harness.template))
    is_own = not entry.has_harness_name(file)
    return is_own and _imports_hand_in(file, harness) and _speaks(file.path)


def _is_program(file: Path) -> bool:
    if suffix_of(file) in (*PROGRAM_SUFFIXES, *COMPILED_SUFFIXES):
        return True
    return not file.suffix and first_bytes(file, 4).startswith((b"#!", b"\x7fELF"))


def _speaks(program: Path) -> bool:
    """Tell whether a program seems to speak a protocol, by itself or through the SDK."""
    code = _COMMENT.sub("", code_of(program))
    return bool(_USES_SDK.search(code) or (_GREETS.search(code) and _READS.search(code)))


def _imports_hand_in(file: EntryFile, harness: HarnessCopy) -> bool:
    stem = re.escape(Path(harness.hand_in).stem)
    statement = rf"\b(?:import|from|require|include)\b.{{,100}}\b{stem}\b"
    return bool(stem and re.search(statement, code_of(file.path)))


def _fills_template(file: EntryFile, harness: HarnessCopy) -> bool:
    """Tell whether a file defines something that the template does, if that defines anything."""
    wanted = set(_DEFINITION.findall(code_of(harness.template))) if harness.template else set()
    return not wanted or not wanted.isdisjoint(_DEFINITION.findall(code_of(file.path)))
