"""This module decides which of the organiser's files a kit may hold."""

import filecmp
import os
from collections.abc import Iterable
from pathlib import Path

from arena.common.out_folder import is_results
from arena.config.league import League
from arena.games.folders import has_referee
from arena.process.files import is_link, list_files, reading

# A folder is no use without these, even if an unshared bot is one of them.
_MAIN_FILES = ("main.py", "game.py", "bot.yaml")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _private_folders(game_folders: Iterable[Path]) -> list[Path]:
    """Return each game's `private` folder, in any letter case, and where its links lead."""
    folders = [path for game in game_folders for path in game.glob("[Pp][Rr][Ii][Vv][Aa][Tt][Ee]")]
    return [*folders, *(path for one in folders for path in one.rglob("*") if is_link(path))]


class Privacy:
    """This class knows where a league's secrets lie. It judges a file by where its links lead."""

    def __init__(self, league: League, out: Path | None) -> None:
        self._documents = [path for path in (league.file, league.roster_file) if path]
        bots = [bot for one in league.divisions for bot in one.bots if not bot.submitted]
        secret = [*self._documents, league.submissions, *_private_folders(league.game_folders)]
        self.secret = {_real(path) for path in secret if path}
        # The rest stays out of any folder that is given, but may be given for its own sake.
        withheld = [out, *(one.book.path for one in league.divisions if one.book)]
        withheld += [folder for folder in league.game_folders if has_referee(folder)]
        harnesses = [one.harness for one in league.divisions if one.harness]
        given = [path for one in harnesses for path in (one.path, one.path / one.hand_in)]
        for bot in bots:
            paths = [bot.path, *bot.mounts, *([bot.harness.path] if bot.harness else [])]
            if not bot.is_shared:
                withheld += paths
            elif not bot.revision:
                given += paths
        self.withheld = {_real(path) for path in withheld if path} - set(map(_real, given))

    def is_secret(self, file: Path) -> bool:
        """Tell whether a file is the league file, the roster, a submission or a private one."""
        real = _real(file)
        return not self.secret.isdisjoint((real, *real.parents))

    def is_in_private_folder(self, file: Path) -> bool:
        """Tell whether a file lies under a folder named `private`.

        One that is around the league too counts only for its own files, since macOS has /private.
        """
        around_league = {folder for path in self._documents for folder in _real(path).parents}
        above = (*file.parents, *_real(file).parents)
        folders = [file.parent, *(one for one in above if _real(one) not in around_league)]
        return any(folder.name.lower() == "private" for folder in folders)

    def allows(self, file: Path, root: Path) -> bool:
        """Tell whether a file may be given as part of the file or folder `root`."""
        real, root = _real(file), _real(root)
        if self.is_secret(file) or self._is_copy_of_secret(file):
            return False
        if ".git" in real.parts or is_results(real):  # A game's folder may have a link to these.
            return False
        exempt = {root, *root.parents, *(root / name for name in _MAIN_FILES)}
        return self.withheld.isdisjoint({real, *real.parents} - exempt)

    def _is_copy_of_secret(self, file: Path) -> bool:
        """Tell whether a file holds variables, or is a copy of the league file or the roster."""
        return f"{file.name}.".startswith(".env.") or any(
            file.name.lstrip(".#").startswith(document.name)  # An editor's backup is named so.
            or (file.is_file() and document.is_file() and filecmp.cmp(file, document, False))
            for document in self._documents
        )

    def files_of(self, path: Path, checkout: Path | None = None) -> dict[str, Path]:
        """Return the files of a bot or a harness that may be given, by their names within it.

        `checkout` is where a git revision of `path` lies. Raise BotError if it cannot be read.
        """
        root = checkout or path
        with reading():
            if not root.is_dir():
                return {path.name: root} if self.allows(path, path) else {}
            real = _real(root)
            without = self.secret | (self.withheld - {real, *real.parents})
            without -= {real / name for name in _MAIN_FILES} - self.secret
            return {
                name: file
                for name, file in list_files(root, [], without).items()
                if self.allows(path / name, path)
                and self.allows(path / _real(file).relative_to(real), path)
            }
