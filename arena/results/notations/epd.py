"""This module writes a chess game as EPD, with a line for the position before each move."""

from arena.records.evaluation import evaluation_in
from arena.records.search import Search, as_number
from arena.results.notations import pgn_text
from arena.store.reader import StoredGame

_MAX_CENTIPAWNS = 32_000  # The standard keeps larger scores for mates.


def _search_operations(info: str) -> str:
    """Return the operations for what a bot said of its move, each with a blank before it."""
    operations = ""
    if evaluation := evaluation_in(info):
        score = as_number(evaluation)
        if not evaluation.is_mate:
            score = max(-_MAX_CENTIPAWNS, min(score, _MAX_CENTIPAWNS))
        operations += f" ce {score};"
    search = Search(info)
    for opcode, name in (("acd", "depth"), ("acn", "nodes")):
        if (count := search.count(name)) is not None:
            operations += f" {opcode} {count};"
    return operations


def write(game: StoredGame) -> str:
    """Return a game's positions, each with its move, the mover's evaluation and the result."""
    from arena.games.chess.score_sheet import epd_positions  # This needs the chess extra.

    record = game.record
    variant = ' c1 "chess960";' if pgn_text.is_chess960(game) else ""
    ending = f'{variant} c9 "{pgn_text.result_of(record)}"; id "{game.id}";\n'
    lines = []
    for ply, position in enumerate(epd_positions(pgn_text.board_of(game), record.moves)):
        is_book = ply < record.opening
        operations = ' c0 "book";' if is_book else _search_operations(record.infos.get(ply, ""))
        lines.append(f"{position}{operations}{ending}")
    return "".join(lines)
