"""A game of Go as SGF."""

from datetime import date
from string import ascii_lowercase

from arena.common.text import one_line
from arena.games.go import GoState
from arena.games.go.board import board_of
from arena.records.games import RESIGNED
from arena.results.dead_stones import dead_stones_note
from arena.results.notations.clocks import clocks_after
from arena.results.playback import positions
from arena.store.reader import StoredGame


def _result(game: StoredGame) -> str:
    """Return the value of SGF's `RE` property, such as B+3.5, or W+T for a win on time."""
    record = game.record
    if record.scores[0] == record.scores[1]:
        return "0"
    winner = "BW"[record.scores[1] > record.scores[0]]
    if record.fault:
        return f"{winner}+{'T' if record.fault.problem.kind == 'timeout' else 'F'}"
    *_, (state, _) = positions(game)
    assert isinstance(state, GoState)
    if state.outcome:
        return f"{winner}+{abs(state.lead()):g}"
    return f"{winner}+R" if record.ending == RESIGNED else f"{winner}+"


def write(game: StoredGame) -> str:
    """Return a game as one SGF tree, with a node on each line."""
    terms, record, (black, white) = game.terms, game.record, game.seated
    rules = dict(terms.game.rules)
    board = board_of(int(rules["size"]))
    root = {
        "FF": 4,
        "GM": 1,
        "CA": "UTF-8",
        "SZ": board.size,
        "KM": f"{rules['komi']:g}",
        "RU": "Chinese",
    }
    root |= {"EV": terms.division, "RO": record.round + 1, "GN": game.id}
    root |= {"PB": black.name, "PW": white.name, "RE": _result(game)}
    if record.ended_at is not None:
        root["DT"] = date.fromtimestamp(record.ended_at).isoformat()
    if note := dead_stones_note(game):
        root["GC"] = note
    texts = {
        key: one_line(str(value)).replace("\\", "\\\\").replace("]", "\\]")
        for key, value in root.items()
    }
    nodes = ["".join(f"{key}[{text}]" for key, text in texts.items())]
    for seat, move, left in zip(record.movers, record.moves, clocks_after(game), strict=True):
        colour, place = "BW"[seat], ""
        if move != "pass":
            column, row = board.places[board.points[move]]
            place = ascii_lowercase[column] + ascii_lowercase[board.size - 1 - row]
        nodes.append(f"{colour}[{place}]" + ("" if left is None else f"{colour}L[{left:.3f}]"))
    return "(;" + "\n;".join(nodes) + ")\n"
