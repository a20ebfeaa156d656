"""This module writes the moves of a game of chess as PGN has them."""

from collections.abc import Iterable

import chess
import chess.pgn


def write_movetext(
    board: chess.Board, moves: Iterable[tuple[str, str]], last_comments: Iterable[str], result: str
) -> str:
    """Return the moves that follow `board`, which are each given in UCI with a comment or ""."""
    exporter = chess.pgn.StringExporter()

    def write_comment(comment: str) -> None:
        # The exporter's own method pads a comment with blanks, which arena's PGN does not have.
        exporter.write_token(f"{{{comment}}} ")
        exporter.force_movenumber = True

    for text, comment in moves:
        move = chess.Move.from_uci(text)
        exporter.visit_move(board, move)
        board.push(move)
        if comment:
            write_comment(comment)
    for comment in last_comments:
        write_comment(comment)
    exporter.visit_result(result)
    return exporter.result()
