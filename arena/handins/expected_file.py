"""This module looks through an entry's folders and zips for the file that `hand_in` names."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from arena.common.text import listed, shorten
from arena.handins.archives import Allowance
from arena.handins.search import unzip
from arena.handins.sources import is_test
from arena.process.files import has_same_text, list_files, refusal
from arena.records.bots import HarnessCopy
from arena.records.games import BotError

_MAX_NESTING = 4
_MAX_NAMED = 6
# Browsers, course sites and file managers add these to the stem of a second file of one name.
# A ladder writes `_` for a blank or a bracket.
_COPY_MARKS = r"(?: ?\(\d{1,3}\)|_{1,2}\d{1,3}_|[- ]\d{1,3}|(?: -)? copy)*"
_PACKAGING = ("__init__.py", "setup.py")


class EntryFile(NamedTuple):
    """This is one of an entry's files, which may have come out of a zip."""

    path: Path
    top: Path  # The folder of the entry, or of the zip's contents.
    shown: str  # Its name for a message, which starts with that of any zip that held it.

    @property
    def depth(self) -> int:
        return self.shown.count("/")

    @property
    def is_test(self) -> bool:
        return any(is_test(Path(part)) for part in self.shown.split("/"))


def _files_in(folder: Path, prefix: str = "") -> list[EntryFile]:
    """Return the files in or under a folder. Their names are shown after `prefix`."""
    files = list_files(folder, [])
    return [EntryFile(folder / name, folder, prefix + name) for name in files]


def list_briefly(names: list[str]) -> str:
    """List the first few of some files' names, for a message."""
    shown = [shorten(name, 80) for name in names[:_MAX_NAMED]]
    return listed([*shown, "more"] if len(names) > _MAX_NAMED else shown)


class ExpectedFile:
    """This is a search of one entry for its harness's `hand_in`. Zips are unpacked in `scratch`."""

    def __init__(self, folder: Path, harness: HarnessCopy, scratch: Path) -> None:
        self._harness = harness
        self._wanted = PurePosixPath(harness.hand_in)
        self._harness_files: dict[str, list[Path]] = {}
        for name in harness.hashes.keys() - {harness.hand_in}:
            self._harness_files.setdefault(Path(name).name, []).append(harness.folder / name)
        self._bad_zips: list[BotError] = []
        self.files = _files_in(folder)
        if all(map(self._is_template, self.by_name())):  # A zip beside the hand-in is only data.
            self._open_zips(scratch)

    def _open_zips(self, scratch: Path) -> None:
        """Add the contents of the entry's zips to its files, and those of any zips in them."""
        allowance, newest = Allowance(), self.files
        for _ in range(_MAX_NESTING):
            zips, newest = [file for file in newest if file.path.suffix.lower() == ".zip"], []
            for file in zips:
                target = Path(tempfile.mkdtemp(dir=scratch)) / "zip"
                try:
                    unzip(file.path, target, allowance)
                    newest += _files_in(target, f"{file.shown}/")
                except BotError as error:
                    self._bad_zips.append(error)
            self.files = self.files + newest

    def is_notebook(self, file: EntryFile) -> bool:
        """Tell whether a file is a notebook, of which the hand-in would have to be made."""
        return self._wanted.suffix == ".py" and self._plain_name(file).endswith(".ipynb")

    def _plain_name(self, file: EntryFile) -> str:
        """Return a file's name in lower case, without a `.txt` that an editor has added."""
        name = normalize("NFC", file.path.name).lower()
        bare = name.removesuffix(".txt")
        has_added_txt = "." in bare and self._wanted.suffix.lower() != ".txt"
        return bare if has_added_txt else name

    def _is_template(self, file: EntryFile) -> bool:
        template = self._harness.template
        return template is not None and has_same_text(file.path, template)

    def is_harness_file(self, file: EntryFile) -> bool:
        """Tell whether a file is an unchanged copy of one of the harness's."""
        namesakes = self._harness_files.get(file.path.name, [])
        return any(has_same_text(file.path, namesake) for namesake in namesakes)

    def has_harness_name(self, file: EntryFile) -> bool:
        """Tell whether a file is named as one of the harness's is, other than the template."""
        return file.path.name in self._harness_files

    def with_suffix(self) -> list[EntryFile]:
        """Return the visible files that are of the hand-in's kind, and not the harness's own."""
        suffix = self._wanted.suffix.lower()
        return [
            file
            for file in self.files
            if (suffix == Path(self._plain_name(file)).suffix or self.is_notebook(file))
            and (file.shown == str(self._wanted) or "/." not in f"/{file.shown}")
            and not self.is_harness_file(file)
        ]

    def by_name(self) -> list[EntryFile]:
        """Return the files that have the hand-in's name, as people and their tools change it."""
        if not self._harness.hand_in:
            return []
        pattern = re.compile(re.escape(self._wanted.stem.lower()) + _COPY_MARKS)
        return [
            file
            for file in self.with_suffix()
            if pattern.fullmatch(Path(self._plain_name(file)).stem)
        ]

    def choose(self) -> EntryFile:
        """Return the file that is taken for the hand-in. Raise BotError for none, or several."""
        if files := self.by_name():
            files = _best(files, self._rank_by_name)
            if all(has_same_text(file.path, files[0].path) for file in files[1:]):
                return files[0]
        elif len(files := self._stand_ins()) == 1:
            return files[0]
        hint = f"Hand in one file called {self._wanted.name}."
        if files:
            cause = f"it has several files that could be {self._wanted}, and no way to choose"
            raise refusal(cause, list_briefly([file.shown for file in files]), hint)
        if self._bad_zips:
            raise self._bad_zips[0]
        names = [file.shown for file in self.files]
        contents = f"only {list_briefly(names)}" if names else "it is empty"
        raise refusal(f"it has no {self._wanted}", contents, hint)

    def passed_over_for(self, chosen: EntryFile) -> list[EntryFile]:
        """Return the files that may hold the author's work, if `chosen` is only the template."""
        if not self._is_template(chosen):
            return []
        return [
            file
            for file in self.with_suffix()
            if self._may_be_work(file) and not self._is_template(file)
        ]

    def _rank_by_name(self, file: EntryFile) -> tuple[int, ...]:
        """Rank a file that has the hand-in's name. Work comes before an untouched template."""
        folder = file.path.parent.relative_to(file.top)
        is_in_place = (
            folder.parts[::-1][: len(self._wanted.parent.parts)]
            == (self._wanted.parent.parts[::-1])
        )
        is_exact = file.path.name == self._wanted.name
        return (
            file.is_test,
            self._is_template(file),
            not is_in_place,
            file.depth,
            not is_exact,
            self.is_notebook(file),
        )

    def _stand_ins(self) -> list[EntryFile]:
        """Return the files of other names that could be the hand-in. Scripts beat notebooks."""
        files = self.with_suffix()
        if len(files) == 1 and not any(map(self.is_harness_file, self.files)):
            return files
        work = list(filter(self._may_be_work, files))
        return _best(work, lambda file: (self.is_notebook(file),))

    def _may_be_work(self, file: EntryFile) -> bool:
        return not (file.is_test or self.has_harness_name(file) or file.path.name in _PACKAGING)


def _best(files: list[EntryFile], rank: Callable[[EntryFile], tuple[int, ...]]) -> list[EntryFile]:
    """Return the files that share the lowest rank."""
    ranks = list(map(rank, files))
    lowest = min(ranks, default=())
    return [file for file, own in zip(files, ranks, strict=True) if own == lowest]
