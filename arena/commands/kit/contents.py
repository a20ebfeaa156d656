"""This module gathers a kit's files: the games, the harnesses, the books and the bots."""

import json
import tempfile
from base64 import b64decode
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from arena.commands import starters
from arena.commands.kit.privacy import Privacy
from arena.commands.kit.settings import Keys, as_yaml, bot_keys, referee_keys
from arena.common.errors import ArenaError
from arena.config.book import Book
from arena.config.league import League
from arena.config.revisions import checked_out
from arena.config.stock_bots import is_stock
from arena.games import lookup
from arena.games.base import KAGGLE, PETTINGZOO
from arena.games.folders import DESCRIPTION, has_private_files, is_index
from arena.games.hooks import hooks_of
from arena.games.referees import files as referees
from arena.games.spec import load_game
from arena.process.forms import PYTHON
from arena.records.bots import BotSource, Engine, Harness
from arena.records.games import BotError
from arena.records.terms import GameSpec
from arena.runner.harnesses import copy_harness

# Each file's contents, or where they lie, by its name. A name that ends in / is an empty folder's.
Files = Mapping[str, Path | bytes]
_LARGEST_BOOK = 100 * 2**20


def unused(name: str, taken: Iterable[str], pattern: str = "{name} {number}") -> str:
    """Return `name`, or the first numbered form of it that is not taken in any letter case."""
    folded = {one.casefold() for one in taken}
    forms = (pattern.format(name=name, number=n) if n > 1 else name for n in count(1))
    return next(form for form in forms if form.casefold() not in folded)


class Contents:
    """This class collects the files of a kit, and notes on what an entrant must get elsewhere."""

    def __init__(self, league: League, privacy: Privacy, scratch: Path) -> None:
        self.files: dict[str, Path | bytes] = {}
        self.notes: list[str] = []
        self._league = league
        self._privacy = privacy
        self._scratch = scratch
        self._placed: dict[str, Files] = {}

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def place(self, folder: str, name: str, files: Files, *, is_folder: bool) -> str:
        """Add one file or a folder as `folder/name`, unless it is there. Return its path."""
        for path, earlier in self._placed.items():
            if earlier == files and path.startswith(f"{folder}/") and path.endswith(f"/{name}"):
                return path
        pattern = f"{folder}/{{number}}/{name.replace('{', '{{').replace('}', '}}')}"
        path = unused(f"{folder}/{name}", self._placed, pattern)
        self._placed[path] = files
        self.files |= {f"{path}/{key}" if is_folder else path: data for key, data in files.items()}
        return path

    def add_game(self, spec: GameSpec) -> str:
        """Add a game's files, if it has any, and return what a league file calls it."""
        module = spec.reference.removeprefix(PETTINGZOO).partition(":")[0]
        if spec.source is None:
            is_elsewhere = spec.reference.startswith(PETTINGZOO) and not module.startswith(
                ("classic.", "pettingzoo.")
            )
            if is_elsewhere or lookup.is_package(spec.reference):
                self.note(
                    f"{spec.name} comes from the Python module `{module}`. Add its package to"
                    " `requirements.txt`; the organiser can tell you where to get it."
                )
            names = [name for name, to in lookup.installed_games().items() if to == spec.reference]
            return names[0] if names else spec.reference
        if not lookup.is_folder(spec.reference):
            path = self.place("games", module, {module: spec.source}, is_folder=False)
            return PETTINGZOO + path if spec.reference.startswith(PETTINGZOO) else path
        name = spec.reference.removesuffix("/")
        if is_index(spec.source) and not self._league.shares:
            self.note(f"Get the referee of {spec.name} from the organiser, as `games/{name}/`.")
            return f"games/{name}/"
        path = self.place("games", name, self._files_of_game(spec, name), is_folder=True)
        if has_private_files(spec.source):
            self.note(
                f"The organiser keeps `{path}/private/` secret. If the game stops for lack of a"
                " file there, make up one of your own; the game's code shows what it holds."
            )
        return f"{path}/"

    def _files_of_game(self, spec: GameSpec, name: str) -> Files:
        """Return what may be given of a game's folder, as it is being played."""
        assert spec.source
        if not (roots := [path for path in self._league.game_folders if path.name == name]):
            raise ArenaError(f"the league file no longer names the game {name}/")
        packed = {
            key: text
            for key, text in json.loads(spec.source).items()
            if not key.lower().startswith("private/")
            and all(self._privacy.allows(root / key, root) for root in roots)
        }
        if not is_index(spec.source):
            return {key: b64decode(text) for key, text in packed.items()}
        keys = referee_keys(referees.description_in(spec.source), self.note)
        self.note(f"The referee needs the programs that `games/{name}/{DESCRIPTION}` runs.")
        folder = referees.kept(spec.source)
        files: Files = {key: b"" if key.endswith("/") else folder / key for key in packed}
        return {**files, DESCRIPTION: as_yaml(keys).encode()}

    def add_book(self, book: Book) -> str | None:
        """Add an opening book and return its path, or note that it is left out."""
        path = book.path
        is_public = self._league.shares and not self._privacy.is_in_private_folder(path)
        if is_public and self._privacy.allows(path, path) and path.stat().st_size <= _LARGEST_BOOK:
            return self.place("books", path.name, {path.name: path}, is_folder=False)
        self.note("The contest's games start from an opening book, which is not in this kit.")
        return None

    def _add_program(self, folder: str, source: BotSource) -> str:
        """Add a bot's or a harness's files, and return their path. Raise BotError for none."""
        checkout = checked_out(source, self._scratch).path if source.revision else None
        if not (files := self._privacy.files_of(source.path, checkout)):
            raise ArenaError(f"{source.name} lies among the league's private files")
        is_folder = (checkout or source.path).is_dir()
        name = source.path.resolve().name if is_folder else source.path.name
        return self.place(folder, name, files, is_folder=is_folder)

    def add_harness(self, harness: Harness) -> Keys:
        """Add a harness, and return the keys that put a bot in it."""
        source = BotSource(harness.name, harness.path, revision=harness.revision)
        keys: Keys = {"harness": self._add_program("harnesses", source)}
        keys |= {"hand_in": harness.hand_in, "whole_programs": harness.whole_programs}
        return {key: value for key, value in keys.items() if value}

    def add_bot(self, bot: BotSource, engine: Engine) -> Keys | None:
        """Add a shared bot and return its entry in the league file, or note that it is left out."""
        if is_stock(bot) and bot.command:
            return {"name": bot.name, "path": KAGGLE + bot.command[-1]}
        try:
            path = self._add_program("bots", bot)
            harness = self.add_harness(bot.harness) if bot.harness else {}
        except (BotError, ArenaError):
            self.note(f"The shared bot {bot.name} is missing, since the site could not read it.")
            return None
        if bot.env:
            self.note(f"On the site, {bot.name} has settings that are not in this kit.")
        return {"name": bot.name, "path": path} | harness | bot_keys(bot, engine)

    def add_starters(self, folder: str, spec: GameSpec, game: str) -> dict[str, bytes]:
        """Add a game's starter in each language, and return them by their suffixes."""
        texts = starters.texts_for_game(spec, game)
        codes = {suffix: text.encode() for suffix, text in texts.items()}
        self.files |= {f"{folder}/bot{suffix}": code for suffix, code in codes.items()}
        return codes

    def first_bot(self, spec: GameSpec, starter: bytes, engine: Engine) -> Files:
        """Return the files of a bot that is the Python starter, for a division with this engine."""
        protocol = hooks_of(load_game(spec)).bot_protocol
        name = "bot.py" if protocol == "arena" else "main.py"
        if protocol == engine.protocol:
            return {name: starter}
        self.note(
            f"Bots for {spec.name} speak {engine.protocol}, unless a `bot.yaml` says otherwise, as"
            " the starter's does. Change or delete that file when you replace the starter."
        )
        keys: Keys = {"command": [PYTHON, name], "protocol": protocol}
        return {name: starter, "bot.yaml": as_yaml(keys).encode()}

    def template_of(self, harness: Harness, path: str) -> Files:
        """Return, by its name, the template of the harness that was added at `path`, if any."""
        template = self.files.get(f"{path}/{harness.hand_in}")
        if template is None:  # It may lie in a zip, or in a subfolder.
            template = copy_harness(harness, Path(tempfile.mkdtemp(dir=self._scratch))).template
        is_given = self._privacy.allows(harness.path / harness.hand_in, harness.path)
        return {harness.hand_in: template} if template and is_given else {}
