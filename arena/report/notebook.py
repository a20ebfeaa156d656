"""A notebook shows a league's standings as these HTML tables, in its own style."""

from collections.abc import Iterable
from html import escape

from arena.common.text import chance, counted, one_line
from arena.measures import MEASURES
from arena.results.counters import counter_cells
from arena.results.standings import LeagueResults, Row, Standings

_MOST_ROWS = 50  # A notebook stores all of its output.
_HEADINGS = ("#", "bot", "match points", *MEASURES, "95% interval", "games", "score", "faults")


def standings_html(results: LeagueResults) -> str:
    """Return a table for each division, and below it the bots' problems."""
    return "\n".join(map(_division, results.divisions))


def _division(standings: Standings) -> str:
    games = counted(len(standings.games), "game")
    if standings.is_partial:
        games = f"partial: {len(standings.games):,} of {standings.planned:,} games"
    parts = [f"<p>{_element('b', standings.division.name)} ({games})</p>"]
    if standings.division.waits_for:
        return parts[0] + _element("p", f"It waits for {standings.division.waits_for}.")
    rows = [row for row in standings.rows if row.status == "ok"]
    rows.sort(key=lambda row: row.rank or len(rows) + 1)
    parts.append(_table(rows[:_MOST_ROWS], standings))
    if len(rows) > _MOST_ROWS:
        parts.append(
            _element("p", f"`standings` has {counted(len(rows) - _MOST_ROWS, 'more bot')}.")
        )
    for row in [row for row in standings.rows if row.problem][:_MOST_ROWS]:
        heading = "Faults" if row.status == "ok" else "Left out"
        problem = " ".join(row.problem.split())
        parts.append(_element("p", f"{heading}: {row.label or row.bot}: {problem}"))
    # These classes keep MathJax from typesetting the text between two dollar signs.
    return '<div class="tex2jax_ignore mathjax_ignore">' + "\n".join(parts) + "</div>"


def _cells(row: Row, standings: Standings) -> dict[str, str]:
    """Return the cells that a row fills, by heading."""
    cells = {"#": str(row.rank or "-"), "bot": row.label or row.bot}
    if row.match_points is not None:
        cells["match points"] = f"{row.match_points:g}"
    if rating := standings.measure.rating_in(row):
        cells[standings.measure.name] = standings.measure.spell_rating(rating.value)
        cells["95% interval"] = standings.measure.spell_interval(rating)
    if row.score is not None:
        cells["score"] = f"{row.score:.1%}"
    if row.above_next is not None and not standings.event:  # An event is not in order of strength.
        cells["above next"] = chance(row.above_next)
    return cells | {"games": f"{row.games:,}", "faults": f"{row.faults:,}"}


def _table(rows: list[Row], standings: Standings) -> str:
    """Return a table without the columns that no row fills."""
    cells = [_cells(row, standings) for row in rows]
    headings = [name for name in (*_HEADINGS, "above next") if any(name in row for row in cells)]
    counters, *counts = counter_cells([(row.counts, row.waits) for row in rows])
    body = "\n".join(
        _line("td", [*(row.get(name, "") for name in headings), *more])
        for row, more in zip(cells, counts, strict=True)
    )
    return f"<table><thead>{_line('th', headings + counters)}</thead><tbody>{body}</tbody></table>"


def _line(tag: str, texts: Iterable[str]) -> str:
    return f"<tr>{''.join(_element(tag, text) for text in texts)}</tr>"


def _element(tag: str, text: str) -> str:
    """Return an element that shows `text` as it is, whoever wrote it."""
    return f"<{tag}>{escape(one_line(text))}</{tag}>"
