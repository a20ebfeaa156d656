"""Standings, pairs and grades as tables for the terminal."""

from collections import Counter
from textwrap import indent
from typing import Any

from arena.cli.columns import show_table
from arena.cli.events import show_champions, show_event, show_passages
from arena.cli.output import complain, show
from arena.commands.stale import staleness_warning
from arena.common.text import chance, counted, listed, one_line, spell_points
from arena.config.grade_columns import FIRST, TEXTS, last_columns
from arena.measures import MEASURES, Measure
from arena.process import system
from arena.results.counters import counter_cells
from arena.results.finality import describe_finality
from arena.results.gaps import MOST_LEADS_NAMED, SURE, Gap
from arena.results.grades import same_code
from arena.results.pairs import pairs_of
from arena.results.standings import LeagueResults, Row, Standings
from arena.results.visibility import people_in
from arena.store.reader import Store

_MARKS = {
    "~": "these games cannot yet tell this bot from the next",
    "?": "no certain break: a bot down to this line may be weaker than one below it",
}


def show_standings(results: LeagueResults) -> None:
    """Print each division's table, and below it the bots left out, the faults and any ties."""
    out = system.quote(results.store.folder)
    show_champions(results.divisions)
    for standings in results.divisions:
        games = counted(len(standings.games), "game")
        if standings.is_partial:
            games = f"partial: {len(standings.games):,} of {standings.planned:,} games"
        show(f"\n{one_line(standings.division.name)} ({games})")
        if standings.division.waits_for:
            show(f"  It waits for {one_line(standings.division.waits_for)}.")
            continue
        show_passages(standings, results.divisions)
        _show_ranking(standings)
        if standings.self_play:
            show(f"  {standings.self_play}")
        for row in standings.rows:
            if row.status != "ok":
                show(f"  Left out: {one_line(row.bot)}: {indent(row.status, '    ').lstrip()}")
        _show_faults(standings, out)
        show_event(standings, out)
    if finality := describe_finality(results.finality, "standings"):
        show(f"\n{finality}")


def _show_ranking(standings: Standings) -> None:
    """Print a row for each bot that plays, without the columns that no row fills."""
    rows = [row for row in standings.rows if row.status == "ok"]
    rows.sort(key=lambda row: row.rank or len(standings.rows) + 1)
    cells = [_cells(row, standings.measure) for row in rows]
    # An event is not in the order of strength, and its ties say what could be luck.
    gaps = [] if standings.event else standings.gaps
    for row_cells, gap in zip(cells, gaps, strict=False):
        row_cells["above next"] = _spell_gap(gap)
    other_measures = [name for name in MEASURES if name != standings.measure.name]
    optional = ["match points", standings.measure.name, "95% interval", *other_measures]
    optional += ["games", "score", "faults", "above next"]
    headings = ["#", "bot", *(name for name in optional if any(name in row for row in cells))]
    table = [headings, *([row.get(name, "") for name in headings] for row in cells)]
    counters = counter_cells([(row.counts, row.waits) for row in rows])
    show_table([[*usual, *more] for usual, more in zip(table, counters, strict=True)], names=[1])
    _show_marks(gaps)
    labels = {row.bot: one_line(row.label or row.bot) for row in rows}
    names = [labels[name] for name in standings.games.names]
    for lead in standings.hidden_leads[:MOST_LEADS_NAMED]:
        show(
            f"  Intervals overlap, but {names[lead.bot]} is stronger than {names[lead.other]}:"
            f" {lead.spell(standings.measure)}"
        )
    if references := [labels[name] for name in standings.format.references if name in labels]:
        show(f"  Reference bot{'s' if len(references) > 1 else ''}: {listed(references)}")


def _mark_of(gap: Gap) -> str:
    """Return the key of `_MARKS` that a gap needs, or nothing for a certain break."""
    if gap.is_break:
        return ""
    return "?" if gap.is_sure else "~"


def _spell_gap(gap: Gap) -> str:
    return "" if gap.above_next is None else f"{_mark_of(gap)} {chance(gap.above_next)}".lstrip()


def _show_marks(gaps: list[Gap]) -> None:
    """Print the meaning of each mark that these gaps have."""
    used = {_mark_of(gap) for gap in gaps if gap.above_next is not None}
    for mark, meaning in _MARKS.items():
        if mark in used:
            show(f"  {mark} {meaning}")


def _cells(row: Row, ranked_by: Measure) -> dict[str, str]:
    """Return the cells that a row of the standings fills, by heading."""
    cells = {"#": str(row.rank or "-"), "bot": row.label or row.bot, "games": f"{row.games:,}"}
    if row.match_points is not None:
        cells["match points"] = f"{row.match_points:g}"
    if row.rank is None:
        return cells
    for measure in MEASURES.values():
        if rating := measure.rating_in(row):
            cells[measure.name] = measure.spell_rating(rating.value)
            if measure is ranked_by:
                cells["95% interval"] = measure.spell_interval(rating)
    if row.score is not None:
        cells["score"] = f"{row.score:.1%}"
    cells["faults"] = f"{row.faults:,}"
    return cells


def _show_faults(standings: Standings, out: str) -> None:
    for bot, kind, rows in standings.faults:
        name = one_line(standings.games.names[bot])
        show(f"  Faults: {name}, {kind} in {counted(len(rows), 'game')}")
        if fault := standings.fault(rows[0], bot):
            show(f"    As seat {fault.seat}, it {one_line(fault.problem.detail)}")
        show(f"    See: arena replay {out} {standings.games.id(rows[0])}")


def show_pairs(results: LeagueResults) -> None:
    """Print, for each division, a row for each bot and each of its opponents."""
    for standings in results.divisions:
        show(f"\n{one_line(standings.division.name)}")
        points_heading = "" if standings.games.points is None else "points"
        rows = [["bot", "opponent", "games", "score", "stronger", points_heading]]
        for pair in pairs_of(standings).values():
            score = "" if pair.score is None else f"{pair.score:.1%}"
            stronger = "" if pair.stronger is None else chance(pair.stronger)
            points = "" if pair.points is None else spell_points(pair.points)
            rows.append([pair.bot, pair.opponent, f"{pair.games:,}", score, stronger, points])
        show_table(rows, names=[0, 1])


def show_ratings(rows: list[tuple[Any, ...]]) -> None:
    """Print the rows that `arena.rate` returns, in which None stands for a missing value."""
    table, gaps = [["#", "bot", "elo", "95% interval", "games", "score", "above next"]], []
    for rank, bot, elo, low, high, games, score, above_next, separated in rows:
        is_sure = above_next is not None and above_next > SURE
        gaps.append(Gap(above_next, is_sure, is_break=bool(separated)))
        figures = f"{elo:.0f}", f"{low:.0f} to {high:.0f}", f"{games:,}", f"{score:.1%}"
        table.append([str(rank), bot, *figures, _spell_gap(gaps[-1])])
    if all(gap.above_next is None for gap in gaps):
        table = [cells[:-1] for cells in table]
    show_table(table, names=[1])
    _show_marks(gaps)


def show_grades(results: LeagueResults, columns: list[str], rows: list[list[Any]]) -> None:
    """Print the grades without the roster's own columns, and below them problems and copies."""
    manifest = results.manifest
    measure_of = {standings.division.name: standings.measure for standings in results.divisions}
    grades = [dict(zip(columns, row, strict=True)) for row in rows]
    usual = {*FIRST, "points"} - {"problem"}
    shown = [column for column in columns if column in usual or column.startswith("vs ")]
    last = last_columns(
        people_in(manifest), has_groups=manifest.has_groups, has_mark=bool(manifest.mark)
    )
    filled = [column for column in last if any(grade[column] for grade in grades)]
    shown += [column for column in ("group", "late") if column in filled]
    if manifest.mark:
        shown.append("mark")
    cells = [
        [_spell_grade(column, grade[column], measure_of[grade["division"]]) for column in shown]
        for grade in grades
    ]
    on_left = [number for number, column in enumerate(shown) if column in (*TEXTS, "late")]
    show_table([shown, *cells], names=on_left)
    if with_problems := [grade for grade in grades if grade["problem"]]:
        show("\nProblems:")
    name_counts = Counter((grade["name"], grade["division"]) for grade in grades)
    for grade in with_problems:
        name, division = grade["name"], grade["division"]
        details = [grade["id"], division] if name_counts[name, division] > 1 else [division]
        lines = f"  {name} ({', '.join(filter(None, details))}): {grade['problem']}".split("\n")
        show("\n    ".join(map(one_line, lines)))
    if "same_as" in filled:
        show("\nThe same code, but for comments, layout and file names:")
        for names in same_code(manifest).values():
            if not any(set(names) <= set(person.bots) for person in people_in(manifest)):
                show(one_line(f"  {'; '.join(names)}"))


def _spell_grade(column: str, value: object, measure: Measure) -> str:
    """Return one cell of the grades, for a division that ranks by `measure`."""
    if isinstance(value, bool):
        return "yes" if value else ""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if column == "mark":
        return f"{value:.2f}"
    if column == "score":
        return f"{value:.1%}"
    if column in MEASURES:
        return MEASURES[column].spell_rating(value)
    return measure.spell_result(value)  # It is the result against a reference bot.


def warn_if_stale(store: Store) -> None:
    """Warn if the entries or the roster have changed since the results in `store` were played."""
    if warning := staleness_warning(store):
        complain(f"warning: {warning}")


def show_warnings(results: LeagueResults) -> None:
    for warning in results.warnings:
        complain(f"warning: {warning}")
