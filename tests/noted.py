"""This module plays scripted leagues whose games have notes, counters and waits."""

from unittest.mock import patch

from arena.records.games import Note
from arena.store.writer import Writer

NOTE = '=SUM(1) by {bot} at {ply}\n  </script><img src=x onerror=alert(1)> "so", 日本語'
UNPLAYED = "{bot} tried z9\nand then z9 again"
OWN_COUNTER = "<b>vote-for-me</b>"
CRASH = "if turn == 2 and seat: fail('crash')"


def play_noted(space, bots, note=NOTE, **keys):
    """Play a league in which each bot but `house` has notes on all its moves, and counters."""
    add = Writer.add

    def noted(table, record):
        names = [table.bots[place].name for place in record.seating]
        notes = [
            Note(seat, ply, note.format(bot=names[seat], ply=ply))
            for ply, seat in enumerate(record.movers)
        ]
        for seat, _, _ in record.faults:
            notes.append(Note(seat, None, UNPLAYED.format(bot=names[seat])))
        counts = [
            {} if name == "house" else {"tokens": 1000 * len(name) + seat, OWN_COUNTER: 0.5}
            for seat, name in enumerate(names)
        ]
        return record._replace(
            notes=[note for note in notes if names[note.seat] != "house"],
            counts=counts,
            waits=[int(name == "Ann") for name in names],
        )

    def add_noted(store, table, records):
        add(store, table, [noted(table, record) for record in records])

    with patch.object(Writer, "add", add_noted):
        return space.play(bots, **keys)


def three_bots(space):
    return [space.bot("Ann"), space.bot("Boris", CRASH), space.bot("house")]
