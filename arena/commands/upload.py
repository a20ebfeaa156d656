"""`arena submit --to URL` sends a bot to a ladder, and waits for its check."""

import io
import json
import os
import re
import secrets
import zipfile
from http.client import HTTPException
from pathlib import Path
from time import sleep
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import printable
from arena.process.files import list_files, reading
from arena.records.games import BotError

_POLL_SECONDS = 0.5


def _packed(bot: Path) -> tuple[str, bytes]:
    """Return the name and contents of the file to send. A folder is zipped."""
    if not bot.is_dir():
        return bot.name, bot.read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in list_files(bot, []).items():
            archive.write(file, name)
    return "bot.zip", packed.getvalue()


def _upload_request(address: str, bot: Path, game: str | None) -> Request:
    """Return the request that posts a bot as a browser's form would."""
    try:
        with reading():
            name, contents = _packed(bot)
    except BotError as error:
        raise ArenaError(f"{bot}: {error}") from None
    boundary = secrets.token_hex()
    name = re.sub(r"[^\w.-]", "_", name)
    field = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = f'{field}"game"\r\n\r\n{game or ""}\r\n{field}"file"; filename="{name}"\r\n\r\n'
    body = head.encode(errors="replace") + contents + f"\r\n--{boundary}--\r\n".encode()
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    return Request(address, data=body, headers=headers)


def _ask(request: Request, token: str) -> Any:
    """Send a request to the ladder, and return the JSON of its answer or raise ArenaError."""
    request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        try:
            with urlopen(request, timeout=120) as answer:
                return json.load(answer)
        except HTTPError as error:
            is_json = error.headers.get_content_type() == "application/json"
            cause = json.load(error).get("error") if is_json else error
            if error.code == 413 and not is_json:  # A proxy has answered in the ladder's place.
                cause = "the upload is too large. Leave out data and virtual environments"
            raise ArenaError(printable(f"the ladder answered: {cause}")) from None
    except (OSError, HTTPException, ValueError) as error:
        raise ArenaError(f"no answer of a ladder's came from {request.host}: {error}") from None


def upload(bot: Path, url: str, game: str | None, observer: Observer) -> dict[str, Any]:
    """Upload a bot, and return the ladder's record of it once it is accepted or refused."""
    token = os.environ.get("ARENA_TOKEN", "").strip().strip('"')  # cmd's `set` keeps quotes.
    if not re.fullmatch(r"[\w-]+", token, re.ASCII):
        raise ArenaError(
            "set ARENA_TOKEN to your token: what follows `token=` in your link. A team's invitation"
            " is not a token. Type `export ARENA_TOKEN=...` on Linux or macOS,"
            ' `$env:ARENA_TOKEN="..."` in PowerShell, or `set ARENA_TOKEN=...` in Command Prompt'
        )
    address = f"{url.partition(':')[0]}://{urlsplit(url).netloc}/api/submissions"
    submission: dict[str, Any] = _ask(_upload_request(address, bot, game), token)
    observer.note("uploaded; waiting for its check ...")
    while submission["status"] in ("queued", "checking"):
        sleep(_POLL_SECONDS)
        submission = _ask(Request(f"{address}/{submission['id']}"), token)
    return submission
