"""A Swiss's cross-table and a knockout's bracket, for the terminal."""

from itertools import groupby

from arena.cli.columns import show_table
from arena.cli.output import show
from arena.results.standings import Standings
from arena.results.ties import TieView, cross_table, seeds_of, ties_of

_MOST_LISTED = 200
_VERBS = {"won": "beat", "drawn": "drew with", "open": "plays", "bye": "has a bye"}


def show_event(standings: Standings, out: str) -> None:
    if not (ties := ties_of(standings)):
        return
    labels = {one.id.name: one.label or one.id.name for one in standings.division.entrants}
    if standings.format.layout == "cross-table":
        _show_cross_table(standings, ties, labels)
    else:
        labels = {name: f"{labels[name]} [{seed}]" for name, seed in seeds_of(standings).items()}
    rows = [
        [
            "",
            "",
            "",
            "",
            "lead" if standings.by_points else "score",
            "95% interval",
            "games",
            "the first",
            "",
        ]
    ]
    for title, level in groupby(ties[-_MOST_LISTED:], lambda tie: tie.title):
        rows += [[title * (not number), *_cells(tie, labels)] for number, tie in enumerate(level)]
    show("")
    show_table(rows, names=[0, 1, 2, 3, 7, 8])
    if len(ties) > _MOST_LISTED:
        show(f"  The report has the {len(ties) - _MOST_LISTED:,} earlier ties too.")
    if any(tie.figures and not tie.is_clear for tie in ties):
        show("  ~ this result could be luck")
    show(f"  To see a game: arena replay {out} ID")


def _cells(tie: TieView, labels: dict[str, str]) -> list[str]:
    tie = tie.turned() if tie.result == "lost" else tie
    cells = [labels[tie.bot], _VERBS[tie.result], labels.get(tie.opponent or "", "")]
    if not tie.figures:
        return [*cells, *[""] * 5]
    score = "~ " * (not tie.is_clear) + tie.texts[0]
    return [*cells, score, tie.interval, f"{tie.games:,}", tie.first_game, tie.tie_break]


def _show_cross_table(standings: Standings, ties: list[TieView], labels: dict[str, str]) -> None:
    if not (rows := cross_table(standings, ties)):
        return
    line = {row.bot: number for number, row in enumerate(rows, 1)}

    def cell(tie: TieView) -> str:
        if not tie.opponent:
            return "bye "
        letter = "v" if tie.result == "open" else tie.result[0].upper()
        return f"{letter}{line[tie.opponent]}{' ' if tie.is_clear else '~'}"

    heading = [
        "line",
        "bot",
        "match points",
        "Buchholz",
        *(f"{tie.stage} " for tie in rows[0].ties),
    ]
    cells = [
        [str(line[bot]), labels[bot], f"{points:g}", f"{buchholz:g}", *map(cell, own)]
        for _, bot, points, buchholz, own in rows
    ]
    show("")
    show_table([heading, *cells], names=[1])
    show("  W, D, L: won, drew or lost against the bot on that line")
