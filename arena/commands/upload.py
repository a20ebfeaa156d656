"""`arena submit --to URL`: send a bot to a ladder, and wait for its check."""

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

_ASK_EVERY = 0.5


def _packed(bot: Path) -> tuple[str, bytes]:
    if not bot.is_dir():
        return bot.name, bot.read_bytes()
    with zipfile.ZipFile(
        packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as archive:
        for name, file in list_files(bot, []).items():
            archive.write(file, name)
    return "bot.zip", packed.getvalue()


def _form(bot: Path, game: str | None) -> tuple[bytes, dict[str, str]]:
    try:
        with reading():
            name, contents = _packed(bot)
    except BotError as error:
        raise ArenaError(f"{bot}: {error}") from None
    mark, name = secrets.token_hex(), re.sub(r"[^\w.-]", "_", name)
    field = f"--{mark}\r\nContent-Disposition: form-data; name="
    head = f'{field}"game"\r\n\r\n{game or ""}\r\n{field}"file"; filename="{name}"\r\n\r\n'
    body = head.encode(errors="replace") + contents + f"\r\n--{mark}--\r\n".encode()
    return body, {"Content-Type": f"multipart/form-data; boundary={mark}"}


def _ask(request: Request, token: str) -> Any:
    request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        try:
            with urlopen(request, timeout=120) as answer:
                return json.load(answer)
        except HTTPError as error:
            is_ours = error.headers.get_content_type() == "application/json"
            cause = json.load(error).get("error") if is_ours else error
            raise ArenaError(printable(f"the ladder answered: {cause}")) from None
    except (OSError, HTTPException, ValueError) as error:
        raise ArenaError(f"no answer of a ladder's came from {request.host}: {error}") from None


def upload(bot: Path, url: str, game: str | None, observer: Observer) -> dict[str, Any]:
    """The submission, once it is accepted or refused."""
    if not re.fullmatch(r"[\w-]+", token := os.environ.get("ARENA_TOKEN", "").strip(), re.ASCII):
        raise ArenaError("set ARENA_TOKEN to your token: what follows `token=` in your link")
    address = f"{url.partition(':')[0]}://{urlsplit(url).netloc}/api/submissions"
    found: dict[str, Any] = _ask(Request(address, *_form(bot, game)), token)
    observer.note("uploaded; waiting for its check ...")
    while found["status"] in ("queued", "checking"):
        sleep(_ASK_EVERY)
        found = _ask(Request(f"{address}/{found['id']}"), token)
    return found
