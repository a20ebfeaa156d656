"""A log keeps a bounded amount of what a process writes, with its secrets masked."""

from collections.abc import Iterable

LOG_BYTES = 8192
_HALF = LOG_BYTES // 2
_SHORTEST_SECRET = 4  # Masking a shorter value, such as 1, would garble ordinary text.


def hide(text: bytes, secrets: Iterable[str]) -> bytes:
    """Replace each secret in `text` with asterisks.

    This must come before any cut, which could leave half a secret that no longer matches.
    """
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret.encode(), b"***")
    return text


class Log:
    """A log holds the start and the end of some output, and counts the bytes between them.

    Its `secrets` are masked. Its `noise` is removed without a trace: that is for paths which would
    differ from run to run.
    """

    def __init__(self, secrets: Iterable[str], noise: Iterable[str]) -> None:
        # The longest go first, since one secret may contain another.
        self._secrets = sorted(secrets, key=len, reverse=True)
        self._noise = list(noise)
        self.kept = b""
        self._bytes_cut = 0

    def clean(self, text: str) -> str:
        """Return `text` with the noise removed and the secrets masked."""
        for noise in self._noise:
            text = text.replace(noise, "")
        return hide(text.encode(), self._secrets).decode()

    def add(self, output: bytes) -> None:
        """Append output, and cut the middle out of the log if it grows too long."""
        self.kept = hide(self.kept + output, self._secrets)
        if len(self.kept) > LOG_BYTES:
            self._bytes_cut += len(self.kept) - LOG_BYTES
            self.kept = self.kept[:_HALF] + self.kept[-_HALF:]

    def take(self) -> str:
        """Return the text so far, and empty the log."""
        kept = self.kept
        if self._bytes_cut:
            gap = f"\n[{self._bytes_cut:,} bytes cut: a log keeps {LOG_BYTES:,}]\n"
            kept = kept[:_HALF] + gap.encode() + kept[_HALF:]
        self.kept = b""
        self._bytes_cut = 0
        return self.clean(kept.decode(errors="backslashreplace"))
