"""A .tar.gz is unpacked within the same limits as a zip, unless it is some bot's data."""

import os
import tarfile
from pathlib import Path

import pytest

from arena.config.bot_paths import expand
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.handins.programs import is_wrapped, unwrap
from arena.records.bots import BotSource
from tests.support import tarred


def test_an_upload_keeps_its_files_and_its_programs_stay_executable(space):
    files = {"./main.py": "pass", "bin/engine": "#!/bin/sh", "__pycache__/main.pyc": ""}
    space.write("upload/submission.tar.gz", tarred(files, mode=0o4700))
    folder = unwrap(BotSource("ada", space.folder / "upload", is_exact=True), space.temp).path
    assert sorted(os.listdir(folder)) == ["bin", "main.py"]
    assert (folder / "bin/engine").stat().st_mode & 0o7777 == 0o755


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (tarred({"../main.py": ""}), "leads out of it"),
        (tarred({"main.py": ""}, type=tarfile.SYMTYPE, linkname="other.py"), "holds a link"),
        (tarred({"main.py": ""}, type=tarfile.LNKTYPE, linkname="other.py"), "holds a link"),
        (tarred({"main.py": ""}, type=tarfile.FIFOTYPE), "holds a link"),
        (tarred({"main.py": "x" * 2000}), "more than the limit"),
        (tarred(dict.fromkeys("abcd", "")), "more than the limit"),
        (tarred({"main.py": "pass"})[:50], "is not a .tar.gz that can be read"),
        (b"not an archive", "is not a .tar.gz that can be read"),
    ],
    ids="outside symlink link pipe bytes files cut text".split(),
)
def test_a_bad_one_is_refused_before_anything_is_written(space, contents, cause):
    file = space.folder / space.write("submission.tar.gz", contents)
    with pytest.raises(BadArchive, match=cause):
        unpack(file, space.folder / "bot", Allowance(max_bytes=1000, max_files=3))
    assert not (space.folder / "bot").exists()


def test_one_that_is_data_stays_packed_and_keeps_its_released_name(space):
    file = space.folder / space.write("ada/model.tar.gz", tarred({"main.py": "pass"}))
    space.write("ada/code/bot.py", "pass")
    folder = unwrap(BotSource("ada", file.parent, is_exact=True), space.temp).path
    assert (folder / "bot.py").exists()
    assert not is_wrapped(BotSource("ada", file, command="tar xf *.gz", is_exact=True))
    assert expand(str(file), Path(), as_data=True) == [("model.tar", file)]
    assert expand(str(file), Path()) == [("model", file)]


def test_a_submission_that_is_a_link_is_not_followed(space):
    link = space.folder / "ada.tar.gz"
    link.symlink_to(space.write("bob.tar.gz", tarred({"main.py": "pass"})))
    assert not is_wrapped(BotSource("ada", link, submitted=True))
