"""This module writes a kit, and tells when the one that was written is out of date."""

import re
import shlex
import shutil
import tempfile
import textwrap
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from arena.commands.kit import wheel
from arena.commands.kit.contents import Contents
from arena.commands.kit.pages import pages_for
from arena.commands.kit.portability import is_program, obstacles
from arena.commands.kit.practice import Practice, add_practice, to_practise
from arena.commands.kit.privacy import Privacy
from arena.commands.kit.settings import as_yaml
from arena.commands.starters import STARTERS, filled
from arena.common.errors import ArenaError
from arena.common.text import one_line
from arena.config.division import DivisionConfig
from arena.config.league import League, read_league
from arena.config.revisions import commit_of
from arena.records.bots import BotSource, Harness
from arena.records.games import BotError
from arena.runner.copies import stamp_of

_TOP = "kit"  # The one folder that the zip holds.
_ADDRESS = "@ADDRESS@"
_LEAGUE_HEAD = "# `arena run league.yaml` plays this. More `rounds` give surer results.\n"
_OTHER_LANGUAGE = """\
## Use another language

Delete the bot that is in `{mine}/`, and copy a file from `{starters}/` there. If `bot.py` or
`main.py` stays, it is still the one that plays. Then run `python3 arena check {mine}`.

You need that language's compiler, or node for JavaScript. The site's rules page lists the languages
that it runs.

"""


class Kit:
    """A kit gives away some of a league. `divisions` have the rules that are in force."""

    def __init__(
        self, league: League, divisions: Sequence[DivisionConfig], out: Path | None
    ) -> None:
        self._league = league
        self._divisions = to_practise(divisions)
        self._privacy = Privacy(league, out)

    def state(self) -> str:
        """Return a hash that changes whenever the kit would. No large file is read for it."""
        league, privacy = self._league, self._privacy
        parts: list[object] = [
            league.name,
            league.shares,
            *map(sorted, (privacy.secret, privacy.withheld)),
        ]
        for config in self._divisions:
            terms = config.terms._replace(game=config.terms.game._replace(source=None))
            parts += [terms, config.engine, config.rank_by, config.bots, config.harness]
            if book := config.book:
                parts += [book.path, book.plies, stamp_of(book.path)]
            parts += map(self._stamps_of, config.bots)
            parts += map(self._stamps_of, config.harnesses)
        return sha256(ascii(parts).encode()).hexdigest()[:24]

    def _stamps_of(self, program: BotSource | Harness) -> object:
        with suppress(BotError, ArenaError):
            if program.revision:
                return commit_of(program.path, program.revision)
            files = self._privacy.files_of(program.path)
            return {name: stamp_of(file) for name, file in files.items()}
        return None

    def write(self, file: Path) -> str:
        """Write the zip, and return the README that `add_readme` is to complete it with.

        Raise ArenaError if the league's files cannot be given.
        """
        with tempfile.TemporaryDirectory() as scratch:
            contents = Contents(self._league, self._privacy, Path(scratch))
            is_only_game = len({config.terms.game.name for config in self._divisions}) == 1
            try:
                practices = [
                    add_practice(contents, config, is_only_game=is_only_game)
                    for config in self._divisions
                ]
            except BotError as error:
                raise ArenaError(f"the harness cannot be read: {error.problem.detail}") from None
            for obstacle in obstacles(contents.files):
                contents.note(obstacle)
            keys = {"name": self._league.name, "sandbox": False}
            league = as_yaml(keys | {"divisions": [practice.keys for practice in practices]})
            files = contents.files | self._arenas_files(contents)
            files["league.yaml"] = (_LEAGUE_HEAD + league).encode()
            with zipfile.ZipFile(file, "w") as archive:
                for name, data in sorted(files.items()):
                    _add(archive, name, data)
        return self._readme(practices[0], contents.notes, is_only_game=is_only_game)

    def _arenas_files(self, contents: Contents) -> dict[str, Path | bytes]:
        """Return arena itself, the scripts that install and run it, and the pages to read first."""
        references = [config.terms.game.reference for config in self._divisions]
        extras = [reference.partition(":")[0] for reference in references]
        if any(name.endswith(".ipynb") for name in contents.files):
            extras.append("notebooks")
        is_secret = self._privacy.is_secret
        own = {name: path for name, path in wheel.own_files().items() if not is_secret(path)}
        manual = {path.name: path for name, path in own.items() if name.startswith("arena/docs/")}
        pages = pages_for([f"{page}.md" for page in ("bots", "protocol", *extras)], manual)
        return {
            wheel.FILE_NAME: wheel.build_wheel(own),
            "requirements.txt": _requirements(extras).encode(),
            "install.py": filled(STARTERS / "kit-install.txt", {"WHEEL": wheel.FILE_NAME}).encode(),
            "arena": STARTERS / "kit-arena.txt",
            **{f"docs/{name}": text for name, text in pages.items()},
        }

    def _readme(self, first: Practice, notes: list[str], *, is_only_game: bool) -> str:
        mine = first.mine["path"]
        items = [
            textwrap.fill(f"- {one_line(note)}", 100, subsequent_indent="  ") for note in notes
        ]
        language = _OTHER_LANGUAGE.format(starters=first.starters, mine=mine)
        fillings = {
            "NAME": one_line(self._league.name),
            "NOTES": "\n".join(["## Before you start", "", *items, "", ""]) if notes else "",
            "MINE": mine,
            "LANGUAGE": language if first.starters else "",
            "GAME": "" if is_only_game else f" --game {_typed(first.game)}",
            "ADDRESS": _ADDRESS,
        }
        return filled(STARTERS / "kit-readme.txt", fillings)


def _typed(word: str) -> str:
    """Return a word as it is typed in any entrant's terminal. cmd has no single quotes."""
    quoted = shlex.quote(word)
    return f'"{word}"' if quoted != word and not re.search(r'["$`\\!%]', word) else quoted


def _requirements(extras: Sequence[str]) -> str:
    """Return the libraries that arena needs with these extras, as pip reads them."""
    needs = wheel.needs()
    lines = ["# install.py installs these. Add the libraries that your bot needs.", *needs.always]
    for extra in sorted(needs.by_extra.keys() & extras):
        lines += [f"# These are arena's `{extra}` extra.", *needs.by_extra[extra]]
        if extra == "kaggle":  # Its releases change the games' rules.
            lines.append(f"kaggle-environments=={metadata.version('kaggle-environments')}")
    return "\n".join([*lines, ""])


def _add(archive: zipfile.ZipFile, name: str, data: Path | bytes) -> None:
    """Add a file or an empty folder to a kit, with no date and nothing of its owner."""
    member = wheel.zip_member(f"{_TOP}/{name}", is_program=is_program(data))
    member.compress_type = zipfile.ZIP_STORED if member.is_dir() else zipfile.ZIP_DEFLATED
    if isinstance(data, bytes):
        archive.writestr(member, data)
        return
    with data.open("rb") as source, archive.open(member, "w") as target:
        shutil.copyfileobj(source, target)


def add_readme(archive: zipfile.ZipFile, readme: str, address: str) -> None:
    """Complete a kit with its README, which sends uploads to the site at `address`."""
    text = readme.replace(_ADDRESS, _typed(address.rstrip("/")))
    _add(archive, "README.md", text.encode(errors="replace"))


def save_kit(league_file: Path, target: Path, address: str) -> None:
    """Write a league's whole kit as a new file."""
    if target.exists():
        raise ArenaError(f"{target} already exists; delete it, or choose another name")
    league = read_league(league_file, playable=False)
    with tempfile.TemporaryDirectory() as folder:
        readme = Kit(league, league.divisions, None).write(draft := Path(folder, "kit.zip"))
        with zipfile.ZipFile(draft, "a") as archive:
            add_readme(archive, readme, address)
        shutil.copyfile(draft, target)  # If it were moved, it would stay private on Windows.
