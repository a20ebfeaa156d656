"""Each process of a bot writes in a folder of its own."""

import pytest

from arena.process import own_folder
from arena.process.launcher import Launcher
from arena.process.sandbox import TEMP_BYTES
from arena.records.bots import Hosting
from tests.support import needs_sandbox, with_and_without_sandbox

MB = 2**20


@pytest.fixture
def folder(space):
    """Give a bot's folder that has small files, a large one and a crowded subfolder."""
    space.write("bot/table.txt", "old")
    space.write("bot/logs/first.txt", "")
    space.write("bot/ballast", bytes(3 * MB))
    space.write("bot/nets/best.bin", bytes(own_folder.COPIED_BYTES))
    for number in range(own_folder.COPIED_FILES):
        space.write(f"bot/book/{number}", "e4")
    space.run("chmod", "-R", "755", "bot")
    return space.folder / "bot"


def output_of(launcher, folder, script, **keys):
    child = launcher.spawn(script, (), folder, {}, 2**30, **keys)
    child.wait(60)
    output = child.read(child.stdout).decode()
    child.end()
    return output.split()


@with_and_without_sandbox
def test_what_a_process_writes_is_its_own_and_dies_with_it(folder, sandbox):
    writes = "echo new > table.txt && mkdir made && touch logs/x nets/x && rm ballast"
    looks = "cat table.txt; echo; ls . logs nets"
    before = sorted(folder.rglob("*"))
    with Launcher(Hosting(sandbox=sandbox)) as launcher:
        untouched = output_of(launcher, folder, looks)
        scratch = set(launcher.scratch.folder.iterdir())
        writer = launcher.spawn(f"{writes} && cat table.txt && read", (), folder, {}, 2**30)
        while (said := writer.read(writer.stdout)) is None:
            writer.wait(0.01)
        assert said == b"new\n"
        assert output_of(launcher, folder, looks) == untouched
        writer.end()
        assert output_of(launcher, folder, looks) == untouched
        assert set(launcher.scratch.folder.iterdir()) == scratch
    assert untouched[0] == "old" and sorted(folder.rglob("*")) == before


@with_and_without_sandbox
def test_the_entry_is_named_by_its_path_in_the_process_own_folder(folder, sandbox, monkeypatch):
    monkeypatch.setenv("ARENA_ENTRY", "inherited")
    with Launcher(Hosting(sandbox=sandbox)) as launcher:
        script = 'pwd -P; echo "$ARENA_ENTRY"'
        here, entry = output_of(launcher, folder, script, entry="nets/best.bin")
        assert entry == f"{here}/nets/best.bin"
        assert len(output_of(launcher, folder, script)) == 1


@needs_sandbox
def test_the_folder_shares_the_limit_of_tmp_and_its_own_files_take_none_of_it(folder):
    half = f"head -c {TEMP_BYTES // 2} /dev/zero >"
    script = f"{half} /tmp/a && {half} b && echo fits; echo more > c || echo full"
    with Launcher(Hosting(sandbox=True)) as launcher:
        assert output_of(launcher, folder, script) == ["fits", "full"]


@needs_sandbox
def test_files_that_are_not_copied_are_read_in_place_however_many_there_are(folder):
    names = [f"nets/part {number}" for number in range(80)]
    for name in names:
        with (folder / name).open("wb") as file:
            file.truncate(2 * MB)
    script = "cat nets/* book/* | wc -c"
    script += '; for file in nets/* book/0; do echo >> "$file" && echo changed; done'
    with Launcher(Hosting(sandbox=True)) as launcher:
        size, *changed = output_of(launcher, folder, script)
        plain = output_of(
            launcher, folder, "find -L book -type f | wc -l; stat -c %F nets/best.bin"
        )
    assert int(size) == 160 * MB + own_folder.COPIED_BYTES + 2 * own_folder.COPIED_FILES
    assert changed == ["changed"]  # Only one part was small enough to be copied.
    assert plain == [str(own_folder.COPIED_FILES), "regular", "file"]
    assert {(folder / name).stat().st_size for name in names} == {2 * MB}
