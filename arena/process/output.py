"""Keeping a bounded amount of what a process writes."""

LOG_BYTES = 8192
_HALF = LOG_BYTES // 2


class Log:
    """The start and the end of some output."""

    def __init__(self) -> None:
        self.size = 0
        self._kept = b""

    def add(self, output: bytes) -> None:
        self.size += len(output)
        self._kept += output
        if len(self._kept) > LOG_BYTES:
            self._kept = self._kept[:_HALF] + self._kept[-_HALF:]

    def text(self) -> str:
        kept = self._kept
        if self.size > LOG_BYTES:
            cut = f"\n[{self.size - LOG_BYTES:,} bytes cut: a log keeps {LOG_BYTES:,}]\n"
            kept = kept[:_HALF] + cut.encode() + kept[_HALF:]
        return kept.decode(errors="backslashreplace")

    def clear(self) -> None:
        self.size = 0
        self._kept = b""
