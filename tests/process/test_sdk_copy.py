"""This test shows that a library from memory is as good as one that is compiled afresh."""

import subprocess
import sys
from pathlib import Path

from arena.process import sdk_copy


def test_a_kept_library_needs_no_compiling(tmp_path, monkeypatch):
    monkeypatch.setattr(sdk_copy, "_kept", {})
    sdk_copy.keep_compiled(python := Path(sys.executable))
    sdk_copy.copy_sdk(library := tmp_path / "library", python, scratch=None)
    command = [python, "-vBc", "import arena.sdk"]
    said = subprocess.run(command, cwd=library, capture_output=True, text=True, check=True).stderr
    assert f"matches {library}/arena/sdk/turn.py" in said
    assert all(path.stat().st_mode & 0o004 for path in library.rglob("*"))
