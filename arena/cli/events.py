"""An event's champion, its qualifiers, and its cross-table or bracket, for the terminal."""

from collections.abc import Sequence
from itertools import groupby

from arena.cli.columns import show_table
from arena.cli.output import show
from arena.common.text import one_line
from arena.results.outcomes import champion_of, passages_from
from arena.results.standings import Standings
from arena.results.ties import CrossRow, TieView, cross_table, seeds_of, ties_of

_MOST_LISTED = 200
_VERBS = {"won": "beat", "drawn": "drew with", "open": "plays", "bye": "has a bye"}


def show_champions(league: Sequence[Standings]) -> None:
    """Print who has won each finished event, and how."""
    for standings in league:
        if champion := champion_of(standings, league):
            show(f"\n{one_line(champion.headline)}.")
            if champion.story:
                show(f"  {one_line(champion.story)}")


def show_passages(standings: Standings, league: Sequence[Standings]) -> None:
    """Print who goes through from a division to each later stage."""
    for passage in passages_from(standings, league):
        show(f"  {one_line(passage.sentence)}")
        if passage.caution:
            show(f"  {one_line(passage.caution)}")


def show_event(standings: Standings, out: str) -> None:
    """Print an event's ties, below its cross-table if it has one. Other formats print nothing."""
    if not (standings.event and (ties := ties_of(standings))):
        return
    entrants = standings.division.entrants
    labels = {entrant.id.name: entrant.label or entrant.id.name for entrant in entrants}
    if standings.event.layout == "bracket":
        labels = {name: f"{labels[name]} [{seed}]" for name, seed in seeds_of(standings).items()}
    elif lines := cross_table(standings, ties):
        _show_cross_table(lines, labels)
    figures = [standings.measure.tie_heading, "95% interval", "games", "the first"]
    rows = [["", "", "", "", *figures, ""]]
    for title, stage in groupby(ties[-_MOST_LISTED:], lambda tie: tie.title):
        for number, tie in enumerate(stage):
            rows.append(["" if number else title, *_tie_cells(tie, labels)])
    show("")
    show_table(rows, names=[0, 1, 2, 3, 7, 8])
    if len(ties) > _MOST_LISTED:
        show(f"  The report has the {len(ties) - _MOST_LISTED:,} earlier ties too.")
    if any(tie.figures and not tie.is_clear for tie in ties):
        show("  ~ this result could be luck")
    if any(tie.is_clear and not tie.is_clear_alone for tie in ties):
        show("  A narrow win has no ~ where the other matches bear it out")
    show(f"  To see a game: arena replay {out} ID")


def _tie_cells(tie: TieView, labels: dict[str, str]) -> list[str]:
    """Return a tie's line in the list of ties, with its winner first."""
    if tie.result == "lost":
        tie = tie.turned()
    cells = [labels[tie.bot], _VERBS[tie.result], labels.get(tie.opponent or "", "")]
    if not tie.figures:
        return [*cells, "", "", "", "", ""]
    score = tie.texts[0] if tie.is_clear else f"~ {tie.texts[0]}"
    return [*cells, score, tie.interval, f"{tie.games:,}", tie.first_game, tie.tie_break]


def _show_cross_table(rows: list[CrossRow], labels: dict[str, str]) -> None:
    line_of = {row.bot: number for number, row in enumerate(rows, 1)}

    def cell(tie: TieView) -> str:
        if not tie.opponent:
            return "bye "
        letter = "v" if tie.result == "open" else tie.result[0].upper()
        return f"{letter}{line_of[tie.opponent]}{' ' if tie.is_clear else '~'}"

    table = [
        ["line", "bot", "match points", "Buchholz", *(f"{tie.stage} " for tie in rows[0].ties)]
    ]
    for row in rows:
        figures = [f"{row.match_points:g}", f"{row.buchholz:g}"]
        table.append([str(line_of[row.bot]), labels[row.bot], *figures, *map(cell, row.ties)])
    show("")
    show_table(table, names=[1])
    show("  W, D, L: won, drew or lost against the bot on that line")
