"""These functions read an endpoint's replies, and make them fit to be kept."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_NOTE_BYTES = 45_000  # The referee cuts a note a little above this.


def read(message: Any) -> tuple[str, str]:
    """Return a chat message's answer, and any reasoning that the server has put beside it."""
    answer = message.content or message.refusal or ""
    if isinstance(answer, list):
        answer = "".join(part.get("text", "") for part in answer)
    thoughts = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
    return _encodable(answer), _encodable(thoughts or "")


def _encodable(text: object) -> str:
    """Return text that can be sent back. An answer may end in half of a character."""
    return str(text).encode(errors="replace").decode()


def pause_in(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a reply's `Retry-After` asks for, unless it has none, or a date."""
    pause = headers.get("retry-after", "")
    return float(pause) if re.fullmatch(r"\d+(\.\d+)?", pause) else None


def without_key(error: str, key: str) -> str:
    """Return an error on one line, without any word that quotes even a part of the key."""
    error = " ".join(error.split())
    if not key:
        return error
    parts = {key[:4], key[-4:], *(key[at : at + 8] for at in range(len(key) - 7))}
    words = re.split(r"([^\w*.…+/-]+)", error.replace(key, "***"))
    return "".join("***" if any(part in word for part in parts) else word for word in words)


def as_note(texts: Sequence[str], key: str) -> str:
    """Join texts, without the key. Long ones lose their middles, so that every attempt is kept."""
    parts = [
        (text.replace(key, "***") if len(key) > 3 else text).encode() for text in texts if text
    ]
    room = _NOTE_BYTES
    for done, place in enumerate(sorted(range(len(parts)), key=lambda place: len(parts[place]))):
        half = room // (len(parts) - done) // 2
        if len(parts[place]) > 2 * half:
            parts[place] = parts[place][:half] + b"\n[...]\n" + parts[place][-half:]
        room -= len(parts[place])
    return b"\n\n".join(parts).decode(errors="ignore")
