"""Commands are split, quoted and found so that a league means on Windows what it does on Linux."""

import os
import re
import shlex
import subprocess
from pathlib import Path, PurePosixPath

from arena.common.file_names import BATCH_SUFFIXES
from arena.process.child import Launch
from arena.process.files import refusal
from arena.records.bots import Command

MAY_SANDBOX = False
_IN_FOLDER = "<in folder>"
_SUFFIXES = (".exe", ".com", *BATCH_SUFFIXES)
_OTHER_NAMES = {
    "python3": ("python",),
    "cc": ("cc", "gcc", "clang"),
    "c++": ("c++", "g++", "clang++"),
    "make": ("make", "mingw32-make"),
    "sh": ("bash",),
}
# The `python` in these folders may only open Microsoft's store, and their `bash` leads into WSL.
_WINDOWS_OWN_FOLDERS = ("system32", "windowsapps")
_OTHER_SYSTEMS = {b"\x7fELF": "Linux", b"\xcf\xfa\xed\xfe": "macOS", b"\xca\xfe\xba\xbe": "macOS"}
_PLAIN_WORD = re.compile(r"[\w+=:./\\-][\w@+=:./\\-]*")
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*\"""")
_SHELL_SYNTAX = re.compile(r"[|&;<>()$`\n]|(^|\s)[#~]|^(\w+=|(cd|exec|export|source|\.)\s)")
_CLASS_PATH_FLAGS = ("-cp", "-classpath", "--class-path")
_NO_BASH = (
    "Install Git for Windows, whose bash runs .sh files, commands with shell syntax, and arena's"
    " builds of makefiles and Cargo projects. Or write a bot.yaml whose `build` and `command` are"
    " plain words or .bat files, such as `make` and `./bot`."
)


def split_words(text: str) -> list[str]:
    """Split a command that a user has typed. Raise ValueError if a quote is not closed.

    A backslash is part of a path, unless it comes before a double quote.
    """
    words = shlex.split(re.sub(r'\\(?!")', "\0", text))
    return [word.replace("\0", "\\") for word in words]


def quote(*words: str | Path) -> str:
    """Return words as the user would type them in cmd or in PowerShell."""
    texts = map(str, words)
    return " ".join(text if _PLAIN_WORD.fullmatch(text) else _in_quotes(text) for text in texts)


def _in_quotes(word: str) -> str:
    """Put a word in double quotes. Backslashes that come before a quote must then be doubled."""
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2", word).replace('"', '\\"') + '"'


def without_shell(command: Command) -> Command:
    """Return a command's words if it is text with no shell syntax, so that it needs no bash."""
    if isinstance(command, str) and not _SHELL_SYNTAX.search(_QUOTED.sub("_", command.strip())):
        try:
            return tuple(split_words(command))
        except ValueError as error:
            raise refusal(f"its command cannot be read: {str(error).lower()}") from None
    return command


def in_folder(program: Path, folder: Path, *, may_be_gone: bool) -> tuple[str, ...]:
    """Return the command that runs a program in a folder of the user's. It needs no shell."""
    return (str(program), _IN_FOLDER, str(folder))


def entered(plan: Launch) -> Launch:
    """Return a launch in the folder that its command names, if that came from `in_folder`."""
    match plan.command:
        case [program, mark, folder, *args] if mark == _IN_FOLDER:
            return plan._replace(command=[program, *args], folder=Path(folder))
    return plan


def find_program(name: str, search_path: str | None = None) -> str | None:
    """Return the path of an installed program, if it is on `search_path` or else the PATH.

    Unlike `shutil.which`, this never takes a program from the current folder.
    """
    entries = (search_path or os.environ.get("PATH", "")).split(os.pathsep)
    folders = [Path(entry.strip('"')) for entry in entries if entry]
    for one in _OTHER_NAMES.get(name, (name,)):
        for folder in _folders_for(one, folders):
            if file := _with_suffix(folder / one):
                return str(file)
    return None


def _folders_for(name: str, folders: list[Path]) -> list[Path]:
    """Return the folders in which to look for a program, given those of the PATH."""
    if name in ("bash", "python"):
        folders = [folder for folder in folders if folder.name.lower() not in _WINDOWS_OWN_FOLDERS]
    if name == "bash":  # Git puts only its `cmd` folder on the PATH.
        return [folder.with_name("bin") if folder.name == "cmd" else folder for folder in folders]
    return folders


def _with_suffix(path: Path) -> Path | None:
    """Return the program that `path` names, which may leave out its suffix, if there is one."""
    suffixes = ("",) if path.suffix.lower() in _SUFFIXES else _SUFFIXES
    return next(filter(os.path.isfile, (Path(f"{path}{suffix}") for suffix in suffixes)), None)


def is_program(file: Path) -> bool:
    """Tell whether a file is meant to be run as it is, on this system or on another."""
    if file.suffix.lower() in _SUFFIXES:
        return True
    try:
        return _first_line(file).startswith((b"#!", *_OTHER_SYSTEMS))
    except OSError:
        return False


def _first_line(file: Path) -> bytes:
    with file.open("rb") as contents:
        return contents.readline(200)


def variable_name(name: str) -> str:
    """Return the name of an environment variable as `os.environ` lists it."""
    return name.upper()


def resolve(words: list[str], folder: Path, search_path: str) -> tuple[str, str]:
    """Return the program and the command line that run `words` in `folder`, or raise BotError."""
    name, *args = words
    if name == os.path.basename(name):
        program = _installed(name, search_path)
    elif not os.path.isfile(program := _with_suffix(folder / name) or folder / name):
        raise refusal(f"its command runs {name}, and there is no such file")
    if program.suffix.lower() in BATCH_SUFFIXES:
        return _through_cmd(program, args, folder)
    if (start := _start_of(program)).startswith(b"MZ"):
        if _is_cygwins_shell(program):
            return str(program), " ".join([quote(program), *map(_for_bash, args)])
        if program.stem.lower() in ("java", "javac"):
            args = _with_windows_class_path(args)
        return str(program), subprocess.list2cmdline([program, *args])
    if start.startswith(b"#!") and (interpreter := _interpreter_in(start)):
        return resolve([*interpreter, name, *args], folder, search_path)
    if system := _OTHER_SYSTEMS.get(start[:4]):
        cause = f"{program.name} is a program for {system}, which Windows cannot run"
        raise refusal(cause, hint="Build it for Windows, or give arena its source.")
    hint = "Name its interpreter first, as in `python bot.py`."
    raise refusal(f"{program.name} is not a program that Windows can run", hint=hint)


def _start_of(program: Path) -> bytes:
    """Return a program's first line. An alias of a store app can be run, but not read."""
    try:
        return _first_line(program)
    except OSError:
        return b"MZ"


def _installed(name: str, search_path: str) -> Path:
    """Return the path of an installed program, or raise BotError."""
    if found := find_program(name, search_path):
        return Path(found)
    hint = _NO_BASH if name in ("bash", "sh") else ""
    raise refusal(f"it needs the program {name}, which is not installed", hint=hint)


def _interpreter_in(first_line: bytes) -> list[str]:
    """Return the words of a script's `#!` line, with the interpreter by its name alone."""
    words = first_line[2:].decode(errors="replace").split()
    while words and (words[0].endswith("/env") or words[0] == "-S"):
        del words[0]
    return [PurePosixPath(words[0].replace("\\", "/")).name, *words[1:]] if words else []


def _is_cygwins_shell(program: Path) -> bool:
    """Tell whether a program is the shell of Git, MSYS2 or Cygwin. BusyBox's is none of those."""
    folders = (program.parent, program.parent.parent / "usr/bin")  # Git's bin only forwards.
    libraries = (folder / name for folder in folders for name in ("msys-2.0.dll", "cygwin1.dll"))
    return program.stem.lower() in ("bash", "sh") and any(map(os.path.isfile, libraries))


def path_for(program: str, search_path: str) -> str:
    """Return the PATH for a program. For Git's bash, its own `find` comes before Windows's."""
    if not _is_cygwins_shell(Path(program)):
        return search_path
    folders = search_path.split(os.pathsep)
    own = (place for place, one in enumerate(folders) if Path(one).name.lower() == "system32")
    folders.insert(next(own, len(folders)), os.path.dirname(program))
    return os.pathsep.join(folders)


def _for_bash(word: str) -> str:
    """Quote a word for Git's bash, which reads its command line by Cygwin's rules, not Windows's.

    It expands wildcards, braces and apostrophes that are not in quotes, and halves backslashes that
    are. It would spare those of a word that starts like a path, so an empty `''` comes first.
    """
    return "''\"" + re.sub(r'[\\"]', r"\\\g<0>", word) + '"'


def _with_windows_class_path(args: list[str]) -> list[str]:
    """Return Java's arguments with `;` between the folders of a class path, where Unix has `:`."""
    separator = re.compile(r"(?<!^[A-Za-z])(?<![;:][A-Za-z]):|:(?![/\\])")  # It spares a drive.
    return [
        separator.sub(";", word) if before in _CLASS_PATH_FLAGS else word
        for before, word in zip(["", *args], args, strict=False)
    ]


def _through_cmd(script: Path, args: list[str], folder: Path) -> tuple[str, str]:
    """Return the program and the command line that run a batch file without echoing its lines.

    cmd reads its line as code. Quotes protect all but three characters, so those are refused.
    """
    # The path of the bot's folder could hold one of them.
    name = f".\\{script.relative_to(folder)}" if script.is_relative_to(folder) else str(script)
    for word in (name, *args):
        if re.search(r'["%\r\n]', word):
            cause = f'a batch file cannot be given {word!r}, since it holds %, " or a line break'
            raise refusal(cause, hint="Pass the value in `env`.")
    cmd = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    # A batch file would take `depth=3` for two arguments.
    line = " ".join(_in_quotes(word) if "=" in word else quote(word) for word in (name, *args))
    return cmd, f'cmd.exe /d /q /v:off /s /c "{line}"'
