"""A log keeps a bounded amount of what a process writes, with its variables' values masked."""

import re
from typing import Literal

from arena.process.mask import Mask, MaskedStream

LOG_BYTES = 8192
_HALF = LOG_BYTES // 2
Pipe = Literal["stdout", "stderr"]


class Log:
    """A log holds the start and the end of some output, and counts the bytes between them.

    All of it goes through `mask`. What matches `noise` is removed without a trace: that is for
    paths which would differ from run to run.
    """

    def __init__(self, mask: Mask, noise: re.Pattern[str]) -> None:
        self._mask = mask
        # Each pipe is masked alone, since the other's output may come in the middle of a value.
        self._streams = {"stdout": MaskedStream(mask), "stderr": MaskedStream(mask)}
        self._noise = noise
        self.kept = b""
        self._bytes_cut = 0

    def clean(self, text: str) -> str:
        """Return `text` with the values masked and the noise removed."""
        return self._noise.sub("", self._mask.hide(text))

    def clean_start(self, output: bytes) -> str:
        """Return the start of a longer output as `clean` does, without a value that is cut off."""
        settled = output[: self._mask.settled_length(output)]
        return self.clean(settled.decode(errors="backslashreplace"))

    def add(self, output: bytes, pipe: Pipe) -> None:
        """Append what has come on a pipe. What may be the start of a value waits for the rest."""
        self._keep(self._streams[pipe].feed(output))

    def is_in_mid_line(self) -> bool:
        """Tell whether more of stdout would continue a line."""
        return bool(self._streams["stdout"].held) or self.kept[-1:] not in b"\n"

    def finish(self) -> None:
        """Append all that is still waiting, since the process has ended."""
        for stream in self._streams.values():
            self._keep(stream.finish())

    def _keep(self, masked: bytes) -> None:
        """Append masked output, and cut the middle out of the log if it grows too long."""
        self.kept += masked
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
