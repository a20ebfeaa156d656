"""These tests show that a library from the cache is as good as one that is compiled afresh."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.process import sdk_copy
from arena.process.scratch import Scratch

PYTHON = Path(sys.executable)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def copy_into(library):
    with Scratch() as scratch:
        sdk_copy.copy_sdk(library, PYTHON, scratch)
    return library


def assert_compiled(library):
    command = [PYTHON, "-vBc", "import arena.sdk"]
    said = subprocess.run(command, cwd=library, capture_output=True, text=True, check=True).stderr
    assert f"matches {library}/arena/sdk/turn.py" in said
    assert all(path.stat().st_mode & 0o004 for path in library.rglob("*"))


def test_a_kept_library_needs_no_compiling(tmp_path):
    copy_into(tmp_path / "first")
    sdk_copy.copy_sdk(library := tmp_path / "library", PYTHON, scratch=None)
    assert_compiled(library)


def test_an_edited_sdk_is_copied_afresh(tmp_path, monkeypatch):
    package = shutil.copytree(copy_into(tmp_path / "install") / "arena", tmp_path / "edited/arena")
    monkeypatch.setattr(sdk_copy, "_PACKAGE", package)
    copy_into(tmp_path / "first")
    (package / "version.py").write_text("VERSION = 'edited'")
    assert "edited" in (copy_into(tmp_path / "second") / "arena/version.py").read_text()


def test_a_cache_that_is_damaged_or_cannot_be_written_is_no_error(tmp_path, monkeypatch):
    copy_into(tmp_path / "first")
    (kept,) = (tmp_path / "cache/arena/sdk").iterdir()
    kept.write_bytes(kept.read_bytes()[:1000])
    assert_compiled(copy_into(tmp_path / "second"))
    kept.write_bytes(kept.read_bytes().replace(b"class Turn", bytes(10)))
    assert "class Turn" in (copy_into(tmp_path / "third") / "arena/sdk/turn.py").read_text()
    monkeypatch.setenv("XDG_CACHE_HOME", str(kept))
    assert_compiled(copy_into(tmp_path / "fourth"))


def test_old_libraries_and_drafts_are_removed(tmp_path):
    (cache := tmp_path / "cache/arena/sdk").mkdir(parents=True)
    (cache / "draft").mkdir()
    for name in ("draft/part", "old", "recent"):
        (cache / name).touch()
    for name in ("draft", "old"):
        os.utime(cache / name, (0, 0))
    copy_into(tmp_path / "library")
    assert {"draft", "old", "recent"} & set(os.listdir(cache)) == {"recent"}
