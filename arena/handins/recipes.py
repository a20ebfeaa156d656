"""This module makes a program's folder an ordinary bot, by giving it a main.py or a bot.yaml.

What is written here is part of the bot's version, so it may not change for a bot that worked.
"""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

from arena.config.bots import BOT_FILE
from arena.handins import notebooks, projects
from arena.handins.places import rename, write_text
from arena.handins.sources import (
    MAKEFILES,
    code_of,
    is_test,
    stem_of,
    suffix_of,
    visible_in,
    without_txt,
)
from arena.process import system
from arena.process.files import refusal
from arena.process.forms import default_commands
from arena.process.makefiles import IS_ENGINE
from arena.records.bots import Command

_BUILT = "./.program"
_NOTHING_BUILT = (
    '{ echo "no one program was built; name it as the command in a bot.yaml" >&2; exit 1; }'
)
# This script builds with `make`, and copies the result to `.program`. Many engines' makefiles take
# EXE. Otherwise the program is the one executable that is made.
_MAKE_SCRIPT = (
    "touch .before && make -B EXE=engine &&"
    " mapfile -t made < <(find . -type f -perm -u+x -newer .before"
    " ! -name '*.o' ! -name '*.so' ! -name '*.d') && for one in \"${made[@]}\"; do"
    f' [[ ${{#made[@]}} == 1 || {IS_ENGINE} ]] && cp "$one" .program; done; [ -f .program ] ||'
    f" {_NOTHING_BUILT}"
)
# Cargo leaves several executables in `target`. The program is the one that the makefile copies out
# of there, or else the one that is not among Cargo's working files.
_MAKE_WITH_CARGO_SCRIPT = (
    "touch .before && make -B &&"
    " built() { find . -type f -perm -u+x -newer .before ! -name '*.so' \"$@\"; } &&"
    " made=$(built ! -path '*/target/*') &&"
    " made=${made:-$(built ! -path '*/deps/*' ! -path '*/build/*')} &&"
    f' [ -f "$made" ] && cp "$made" .program || {_NOTHING_BUILT}'
)
_BUILDS_ENGINE = re.compile(r"\bEXE\b|(?<![\w-])engine(?![\w.-])")


def make_runnable(program: Path, top: Path) -> Path:
    """Make an ordinary bot of a program, and return its folder, which is `top` or lies in it."""
    if program.name in (*MAKEFILES, "src"):
        _write_for_make(program)
    elif program.name == projects.CARGO_FILE:
        _write_for_cargo(program)
    elif program.name not in (BOT_FILE, "main.py"):
        return _prepare_source(program, top)
    return program.parent


def _write_bot_file(folder: Path, **keys: Command) -> None:
    write_text(folder, BOT_FILE, json.dumps(keys, ensure_ascii=False) + "\n")


def _delete_target(project: Path) -> None:
    """Delete what Cargo has built on the author's machine."""
    if system.exists_as_spelt(project, "target"):
        shutil.rmtree(project / "target", ignore_errors=True)


def _write_for_make(makefile: Path) -> None:
    """Write a bot.yaml that builds with `make`, beside a makefile or the `src` that holds one."""
    files = [makefile / name for name in MAKEFILES] if makefile.is_dir() else [makefile]
    rules = "".join(code_of(file) for file in files if file.is_file())
    build = _MAKE_SCRIPT
    has_crate = any(makefile.parent.rglob(projects.CARGO_FILE))
    if has_crate and "cargo" in rules.lower() and not _BUILDS_ENGINE.search(rules):
        build = _MAKE_WITH_CARGO_SCRIPT
        _delete_target(makefile.parent)
    if makefile.is_dir():
        build = build.replace("make", "make -C src", 1)
    _write_bot_file(makefile.parent, build=build, command=(_BUILT,))


def _write_for_cargo(manifest: Path) -> None:
    """Write a bot.yaml that builds a Cargo project, and delete what its author built."""
    name = shlex.quote(projects.cargo_program(manifest))
    _delete_target(manifest.parent)
    build = (
        f"cargo build --release --offline --target-dir target --bin {name} &&"
        f" cp target/release/{name} {_BUILT} && rm -r target"
    )
    _write_bot_file(manifest.parent, build=build, command=(_BUILT,))


def _prepare_source(program: Path, top: Path) -> Path:
    """Make an ordinary bot of a source file or an executable, and return its folder."""
    folder = program.parent
    for helper in visible_in(folder):
        restored = without_txt(helper.name)
        if helper != program and not system.exists_as_spelt(folder, restored):
            rename(helper, restored)
    stem, suffix = stem_of(program), suffix_of(program)
    if suffix == ".ipynb":
        _replace_notebook(program)
    elif suffix == ".py" and stem.lower() in sys.stdlib_module_names:
        rename(program, "main.py")  # A random.py would hide Python's own.
    elif (program := rename(program, f"{stem}{suffix}")).name != "main.py":
        program.chmod(0o755)
        if suffix == ".java":
            return _write_for_java(_named_after_its_class(program), top)
        _write_bot_file(folder, **_commands_for(program))
    return folder


def _replace_notebook(notebook: Path) -> None:
    """Write a notebook's code to a main.py beside it, and delete the notebook."""
    try:
        write_text(notebook.parent, "main.py", notebooks.script_of(notebook))
    except ValueError as error:
        raise refusal("its notebook was refused", f"{notebook.name} {error}") from None
    notebook.unlink()  # A change in its outputs must not make a new version.


def _neighbours(program: Path) -> list[Path]:
    """Return the other files in a program's folder that have its suffix."""
    files = visible_in(program.parent)
    return [path for path in files if path.suffix == program.suffix and path != program]


def _spell(paths: list[Path], folder: Path) -> list[str]:
    """Return paths as the words of a command that runs in `folder`."""
    return [f"./{path.relative_to(folder).as_posix()}" for path in paths]


def _commands_for(program: Path) -> dict[str, Command]:
    """Return the keys of a bot.yaml that runs a program. A build includes its neighbours."""
    folder = program.parent
    if program.suffix == ".rs":
        options = ("-O", "--edition", "2021", "--crate-name", "bot", "-o", _BUILT)
        return {"command": (_BUILT,), "build": ("rustc", *options, f"./{program.name}")}
    if program.suffix == ".go":
        files = [program, *(path for path in _neighbours(program) if not is_test(path))]
        return {
            "command": (_BUILT,),
            "build": ("go", "build", "-o", _BUILT, *_spell(files, folder)),
        }
    command, build = default_commands(program)
    if not build:
        return {"command": command}
    # The last word names a library, which must come after the files that use it.
    others = _spell(_neighbours(program), folder)
    return {"command": command, "build": (*build[:-1], *others, build[-1])}


def _named_after_its_class(program: Path) -> Path:
    """Give a Java program its class's name, which a browser or a course site may have changed."""
    target = program.with_name(f"{projects.java_class(program)}.java")
    is_taken = target.name in (path.name for path in program.parent.iterdir())
    return program if is_taken else rename(program, target.name)


def _write_for_java(program: Path, top: Path) -> Path:
    """Write a bot.yaml that builds and runs a Java program, and return the folder that has it."""
    package, sources, project = projects.java_layout(program, top)
    if not package:
        files = _spell([program, *_neighbours(program)], project)
        _write_bot_file(project, command=("java", program.stem), build=("javac", *files))
        return project
    # javac finds the other packages by itself. Tests would need libraries that are not there.
    parts = [path for path in _neighbours(program) if not path.stem.endswith(("Test", "Tests"))]
    source_path, *files = _spell([sources, program, *parts], project)
    class_path = f".classes:{source_path}:src/main/resources"
    _write_bot_file(
        project,
        command=("java", "-cp", class_path, f"{package}.{program.stem}"),
        build=("javac", "-d", ".classes", "-sourcepath", source_path, *files),
    )
    return project
