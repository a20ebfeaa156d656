"""Taking an upload, from a page or through the API."""

import os
import re
from time import time
from typing import IO

from flask import abort, request

from arena.commands.submit import divisions_for
from arena.common.errors import ArenaError
from arena.common.text import counted
from arena.server.accounts import Account
from arena.server.uploads import Upload
from arena.server.web.visit import ladder


def too_large() -> str:
    size = ladder().league.uploads.size
    spelt = f"{size / 2**20:g} MB" if size >= 2**20 else f"{size / 2**10:g} KB"
    return f"An upload may have up to {spelt}. Leave out data and virtual environments."


def _require_open(account: Account) -> None:
    if account.is_organiser:
        abort(403, "An organiser enters no bot. Invite yourself under another name.")
    if time() > ladder().deadline(account):
        abort(403, "Uploads are closed.")


def queue(account: Account, name: str, contents: IO[bytes], game: str | None) -> Upload:
    _require_open(account)
    a_day = ladder().league.uploads.a_day
    if not (upload := ladder().uploads.add(account, name, contents, game, a_day)):
        abort(429, f"You have made {counted(a_day, 'upload')} in 24 hours, which is the limit.")
    return upload


def take_form(account: Account) -> Upload:
    _require_open(account)
    league, game = ladder().league, request.form.get("game", "").strip()[:200] or None
    if (file := request.files.get("file")) is None or not file.filename:
        abort(400, "Choose a script or a zip, and send it as the form's `file`.")
    if file.stream.seek(0, os.SEEK_END) > league.uploads.size:
        abort(413)
    file.stream.seek(0)
    try:
        divisions_for(league, game)
    except ArenaError as error:
        abort(400, str(error).removeprefix("--game: "))
    name = re.sub(r"[^\w.-]", "_", re.split(r"[/\\]", file.filename)[-1])[-60:]
    return queue(account, name if re.match(r"\w", name) else f"bot{name}", file.stream, game)
