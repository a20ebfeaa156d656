"""A signal that is held back is never lost."""

import signal

import pytest

from arena.common.interrupts import deferred_interrupts, is_interrupted


def test_a_signal_in_the_last_moment_of_a_block_still_interrupts(monkeypatch):
    set_handler = signal.signal

    def set_after_a_signal(number, handler):
        signal.raise_signal(number)
        return set_handler(number, handler)

    with pytest.raises(KeyboardInterrupt), deferred_interrupts():
        monkeypatch.setattr(signal, "signal", set_after_a_signal)
    monkeypatch.undo()
    assert not is_interrupted()
