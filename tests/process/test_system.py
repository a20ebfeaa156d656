"""All that differs between systems stays in `process/`, and Windows's words keep their meaning."""

import os
import re

import pytest

from arena.process.system.windows import commands
from tests.support import ROOT

ASKS = re.compile(
    r"sys\.platform|os\.name\b|platform\.system|hasattr\((os|signal)\b|system\.windows"
)


def test_no_code_outside_process_asks_which_system_it_is_on():
    package = ROOT / "arena"
    # The ladder's server runs on Unix alone.
    free = (package / "process", package / "server")
    files = [file for file in package.rglob("*.py") if not any(map(file.is_relative_to, free))]
    assert len(files) > 400
    assert [file for file in files if ASKS.search(file.read_text())] == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r".\bot.exe --net C:\nets\a.nn", (r".\bot.exe", "--net", r"C:\nets\a.nn")),
        (r'"C:\Program Files (x86)\e.exe" -q', (r"C:\Program Files (x86)\e.exe", "-q")),
        (r"\\server\share\e.exe 'a;b' x=1", (r"\\server\share\e.exe", "a;b", "x=1")),
        (r'python bot.py "say \"hi\""', ("python", "bot.py", 'say "hi"')),
        ("javac *.java\n", ("javac", "*.java")),
    ],
)
def test_on_windows_plain_words_need_no_shell(command, words):
    assert commands.without_shell(command) == words


@pytest.mark.parametrize(
    "command", ["a && b", "a | b", "a > b", 'a "$HOME"', "X=1 a", "cd x", "exec a", "a\nb", "a ~/x"]
)
def test_on_windows_shell_syntax_is_left_to_bash(command):
    assert commands.without_shell(command) == command


@pytest.mark.parametrize(
    ("path", "on_windows"),
    [
        (".classes:./src:src/main/resources", ".classes;./src;src/main/resources"),
        (r"C:\a.jar;D:/b.jar", r"C:\a.jar;D:/b.jar"),
        ("lib/*:.", "lib/*;."),
    ],
)
def test_a_class_path_gets_the_separator_of_windows(path, on_windows):
    args = commands._with_windows_class_path(["-cp", path, "a:b"])
    assert args == ["-cp", on_windows, "a:b"]


def test_on_windows_python_and_bash_are_the_real_ones(space):
    names = ("WindowsApps/python.exe", "System32/bash.exe", "Git/bin/bash.exe", "Py/python.exe")
    for name in names:
        space.write(name, "MZ")
    folders = ("WindowsApps", "System32", "Git/cmd", "Py")
    path = os.pathsep.join(str(space.folder / folder) for folder in folders)
    found = [commands.find_program(name, path) for name in ("sh", "python3", "node")]
    assert found == [str(space.folder / names[2]), str(space.folder / names[3]), None]


@pytest.mark.parametrize(
    ("word", "inside_quotes"),
    [
        ("it's *", "it's *"),
        ('{"a":1}', r"{\"a\":1}"),
        (r"\\server\a", r"\\\\server\\a"),
        ("C:\\a b\\", r"C:\\a b\\"),
        ("", ""),
    ],
)
def test_on_windows_bash_gets_its_words_by_cygwins_rules(space, word, inside_quotes):
    space.write("Git/bin/bash.exe", "MZ")
    space.write("Git/usr/bin/msys-2.0.dll", "MZ")
    _, line = commands.resolve(["bash", word], space.folder, str(space.folder / "Git/cmd"))
    assert line.endswith(f" ''\"{inside_quotes}\"")


def test_on_windows_only_cygwins_bash_gets_its_quoting_and_its_tools_before_windows_own(space):
    busybox = space.folder / space.write("kit/bin/bash.exe", "MZ")
    _, line = commands.resolve(["bash", "-c", "a b"], space.folder, str(busybox.parent))
    assert line.endswith(' -c "a b"')
    path = os.pathsep.join(["venv", "System32", "more"])
    assert commands.path_for(str(busybox), path) == path
    space.write("kit/bin/msys-2.0.dll", "MZ")
    folders = commands.path_for(str(busybox), path).split(os.pathsep)
    assert folders == ["venv", str(busybox.parent), "System32", "more"]
