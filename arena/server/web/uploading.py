"""This module takes an upload, whether it comes from a page or through the API."""

import os
import re
from functools import partial
from math import inf
from typing import IO

from flask import abort, current_app, request

from arena.commands.submit import UnknownGame, divisions_for
from arena.common.text import counted
from arena.server.accounts import Account
from arena.server.arrivals import GRACE_SECONDS
from arena.server.teams import Teams
from arena.server.upload_space import UploadSpace
from arena.server.uploads import Upload
from arena.server.web.timed_server import arrival_of
from arena.server.web.visit import ladder, visitors_token

_LONGEST_GAME_NAME = 200
_LONGEST_FILE_NAME = 60


def upload_space() -> UploadSpace:
    """Return the site's count of the room that uploads take."""
    space: UploadSpace = current_app.config["UPLOAD_SPACE"]
    return space


def too_large_message() -> str:
    """Return what an entrant is told when a file is over the league's limit."""
    size = ladder().league.uploads.size
    spelt = f"{size / 2**20:g} MB" if size >= 2**20 else f"{size / 2**10:g} KB"
    return f"An upload may have up to {spelt}. Leave out data and virtual environments."


def require_leave_to_upload(account: Account) -> None:
    """Refuse the request if it comes from an organiser, or after the entrant's deadline."""
    if account.is_organiser:
        abort(403, "An organiser enters no bot. Invite yourself under another name.")
    arrival, deadline = arrival_of(request.environ), ladder().deadline(account)
    if ladder().finality().is_frozen:
        # The standings may already be called final, so only an entrant's own deadline has a grace.
        deadline = account.closes or -inf
    if arrival.began > deadline:
        abort(403, "Uploads are closed.")
    if arrival.ended > deadline + GRACE_SECONDS:
        abort(403, f"Uploads are closed, and this one was not whole {GRACE_SECONDS} s later.")


def _safe_file_name(sent_name: str) -> str:
    """Return a short name for an uploaded file, with no folders, odd characters or leading dot."""
    name = re.split(r"[/\\]", sent_name)[-1]
    name = re.sub(r"[^\w.-]", "_", name)[-_LONGEST_FILE_NAME:]  # The end holds the suffix.
    return name if re.match(r"\w", name) else f"bot{name}"


def queue_file(account: Account, name: str, contents: IO[bytes], game: str | None) -> Upload:
    """Queue a file for its check, or refuse the request if the account may not upload now."""
    require_leave_to_upload(account)
    daily_limit = ladder().league.uploads.a_day
    began = arrival_of(request.environ).began
    shared_entry = ladder().shared_entry(account)
    uploads = ladder().uploads
    size = contents.seek(0, os.SEEK_END)
    contents.seek(0)
    upload = None
    # This is asked first too, so that no file is deleted for an upload that is over the limit.
    if uploads.count_in_day(account, shared_entry, began) < daily_limit:
        save = partial(uploads.add, account, name, contents, game, daily_limit, began, shared_entry)
        upload = upload_space().save_in_room(save, size, account, shared_entry)
    if not upload:
        who = "Your group has" if shared_entry else "You have"
        abort(429, f"{who} made {counted(daily_limit, 'upload')} in 24 hours, which is the limit.")
    Teams(ladder().database).note_sender(upload.id, visitors_token())
    return upload


def queue_posted_file(account: Account) -> Upload:
    """Queue the `file` of the request's form, for the form's `game` if it names one."""
    require_leave_to_upload(account)
    league = ladder().league
    game = request.form.get("game", "").strip()[:_LONGEST_GAME_NAME] or None
    file = request.files.get("file")
    if file is None or not file.filename:
        abort(400, "Choose a script or a zip, and send it as the form's `file`.")
    if file.stream.seek(0, os.SEEK_END) > league.uploads.size:
        abort(413)
    try:
        divisions_for(ladder().league_in_force, game)  # This refuses a game that is not played.
    except UnknownGame as error:
        abort(400, error.cause)
    return queue_file(account, _safe_file_name(file.filename), file.stream, game)
