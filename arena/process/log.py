"""Keeping a bounded amount of what a process writes, without its secrets."""

from collections.abc import Iterable

LOG_BYTES = 8192
_HALF = LOG_BYTES // 2
_SHORTEST_SECRET = 4


def hide(text: bytes, secrets: Iterable[str]) -> bytes:
    """Do this before any cut, which could leave half a secret that no longer matches."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret.encode(), b"***")
    return text


class Log:
    """The start and the end of some output."""

    def __init__(self, secrets: Iterable[str], noise: Iterable[str]) -> None:
        """`noise` is left out without a trace: paths that would differ from run to run."""
        self._secrets = sorted(secrets, key=len, reverse=True)
        self._noise = list(noise)
        self.kept = b""
        self._cut = 0

    def clean(self, text: str) -> str:
        for noise in self._noise:
            text = text.replace(noise, "")
        return hide(text.encode(), self._secrets).decode()

    def add(self, output: bytes) -> None:
        self.kept = hide(self.kept + output, self._secrets)
        if len(self.kept) > LOG_BYTES:
            self._cut += len(self.kept) - LOG_BYTES
            self.kept = self.kept[:_HALF] + self.kept[-_HALF:]

    def take(self) -> str:
        """The text so far. The log then starts afresh."""
        kept = self.kept
        if self._cut:
            gap = f"\n[{self._cut:,} bytes cut: a log keeps {LOG_BYTES:,}]\n"
            kept = kept[:_HALF] + gap.encode() + kept[_HALF:]
        self.kept, self._cut = b"", 0
        return self.clean(kept.decode(errors="backslashreplace"))
