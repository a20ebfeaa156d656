"""This module gets ready the files that a launcher's sandboxes show, and names those they hide."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from arena.process import sandbox
from arena.process.files import MAX_BYTES
from arena.process.installs import Install
from arena.process.mounts import hidden_in
from arena.process.own_folder import Layout, lay_out


class SandboxFiles:
    """This keeps, in the folder `scratch`, what one launcher's sandboxes are made from.

    `library` is the folder that bots import the SDK from, and `private` has the user's own folders.
    """

    def __init__(self, scratch: Path, library: Path, private: Sequence[str]) -> None:
        self._scratch = scratch
        self._library = library
        self._private = private
        self._layouts: dict[Path, Layout] = {}  # These are kept by the bot's folder.

    def prepare(
        self,
        folder: Path,
        installs: Sequence[Install],
        mounts: Sequence[Path],
        *,
        building: bool,
        network: bool,
    ) -> list[str]:
        """Get the files ready for one sandbox, and return the command line that starts it."""
        user = sandbox.pick_user()
        if building and user is not None:  # A build must be able to write in its folder.
            for entry in (folder, *folder.rglob("*")):
                shutil.chown(entry, user, user)
        visible = [path for install in installs for path in install.paths]
        visible += mounts
        if network:
            visible += sandbox.NETWORK_SETTINGS
        return sandbox.command_prefix(
            folder if building else self._layout(folder),
            library=self._library,
            visible=visible,
            private=self.folders_to_hide(mounts),
            user=user,
            accounts=self._write_accounts(user, network),
            network=network,
            temp_bytes=MAX_BYTES if building else sandbox.TEMP_BYTES,
        )

    def _layout(self, folder: Path) -> Layout:
        """Return the layout of a bot's folder, which is worked out only once."""
        if folder not in self._layouts:
            self._layouts[folder] = lay_out(folder, self._scratch)
        return self._layouts[folder]

    def folders_to_hide(self, mounts: Sequence[Path]) -> list[str]:
        """Return the folders that a sandbox with these mounts must not show.

        A private folder inside a mount stays visible, since the organiser has granted it. Results
        and arena's cache are hidden even there.
        """
        roots = [mount.resolve() for mount in mounts]
        outside_mounts = [
            folder
            for folder in self._private
            if not any(Path(folder).is_relative_to(root) for root in roots)
        ]
        return outside_mounts + [folder for mount in mounts for folder in hidden_in(mount)]

    def _write_accounts(self, user: int | None, network: bool) -> list[Path]:
        """Write the files that a sandbox has in its /etc, and return their paths."""
        files = []
        for name, text in sandbox.account_files(user, network).items():
            file = self._scratch / name
            file.unlink(missing_ok=True)  # A sandbox that is running keeps the old file.
            file.write_text(text)
            file.chmod(0o644)
            files.append(file)
        return files
