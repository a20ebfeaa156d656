"""An event's ties as a reader sees them: each with its score, and how sure that is."""

from typing import NamedTuple

from arena.common.text import counted
from arena.formats.swiss import Swiss
from arena.formats.tie import Tie
from arena.measures import Measure
from arena.records.games import game_id
from arena.results.standings import Standings


class TieView(NamedTuple):
    """One tie, as seen from the side of `bot`."""

    stage: int
    title: str
    bot: str
    opponent: str | None
    result: str  # One of won, drawn, lost, bye and open.
    tie_break: str
    games: int
    first_game: str  # The id of the tie's first game.
    measure: Measure
    figures: tuple[float, ...]  # The bot's share or its lead in points, and then any interval.
    is_borne_out: bool = False  # Whether the ratings show that the winner is surely the stronger.

    @property
    def is_clear(self) -> bool:
        """Tell whether the result is more than luck, by its own games or by all of the division's.

        The standings go by all the games, so a result that they bear out is never put down to luck.
        """
        return self.is_clear_alone or self.is_borne_out

    @property
    def is_clear_alone(self) -> bool:
        """Tell whether the interval excludes a level tie."""
        if len(self.figures) < 2:
            return False
        _, low, high = self.figures
        return not low <= self.measure.level_tie <= high

    @property
    def texts(self) -> list[str]:
        """Return the figures as a table shows them."""
        return list(map(self.measure.spell_tie_figure, self.figures))

    @property
    def total(self) -> str:
        """Return what the bot made in the tie: the games it won, or its mean lead in points."""
        return self.measure.spell_tie_total(self.figures[0], self.games)

    @property
    def tally(self) -> str:
        """Return the result as players give it: both bots' totals, or the lead in points."""
        return self.measure.spell_tally(self.figures[0], self.games)

    @property
    def interval(self) -> str:
        return " to ".join(self.texts[1:]) or "no interval"

    def turned(self) -> "TieView":
        """Return the same tie as the opponent sees it."""
        assert self.opponent
        mirrored = [2 * self.measure.level_tie - figure for figure in self.figures]
        return self._replace(
            bot=self.opponent,
            opponent=self.bot,
            result={"won": "lost", "lost": "won"}.get(self.result, self.result),
            figures=(*mirrored[:1], *reversed(mirrored[1:])),
        )


class CrossRow(NamedTuple):
    """One bot's line in the cross-table of a Swiss."""

    rank: int
    bot: str
    match_points: float
    buchholz: float
    ties: list[TieView]


def _result_for_first(tie: Tie) -> str:
    if not tie.second:
        return "bye"
    if not tie.is_over:
        return "open"
    if not tie.winner:
        return "drawn"
    return "won" if tie.winner == tie.first else "lost"


def _describe_tie_break(tie: Tie, usual_rounds: int) -> str:
    """Say how a tie that was level after its usual rounds was settled, or nothing for any other."""
    if not tie.tie_break:
        return ""
    extra = counted(len(tie.rounds) - usual_rounds, "extra round")
    return f"level after {extra}, so {tie.tie_break} wins" if tie.is_level else f"after {extra}"


def ties_of(standings: Standings) -> list[TieView]:
    """Return an event's ties, each from the side of the higher seed or of the better placed."""
    if not standings.event:
        return []
    key_of = {frozenset(table.bots): table.key for table, _ in standings.games.tables}
    number_of = {name: bot for bot, name in enumerate(standings.games.names)}
    views = []
    for tie in standings.event.ties:
        first_game, figures = "", tuple[float, ...]()
        if len(tie.leads):
            figures = standings.measure.tie_figures(tie.leads)
            if tie.second and (key := key_of.get(frozenset((tie.first, tie.second)))):
                first_game = game_id(key, 2 * tie.rounds.start, 2)
        is_borne_out = False
        if (winner := tie.winner) and (loser := tie.loser):
            bots = number_of[winner.name], number_of[loser.name]
            is_borne_out = not tie.is_level and standings.ratings.is_surely_stronger(*bots)
        views.append(
            TieView(
                stage=tie.stage,
                title=tie.title,
                bot=tie.first.name,
                opponent=tie.second.name if tie.second else None,
                result=_result_for_first(tie),
                tie_break=_describe_tie_break(tie, standings.division.rounds),
                games=len(tie.leads),
                first_game=first_game,
                measure=standings.measure,
                figures=figures,
                is_borne_out=is_borne_out,
            )
        )
    return views


def cross_table(standings: Standings, ties: list[TieView]) -> list[CrossRow]:
    """Return the cross-table of a Swiss, the best bot first. Any other format has none."""
    swiss = standings.format
    if not (isinstance(swiss, Swiss) and standings.placings):
        return []
    rows = {
        name: CrossRow(rank, name, swiss.match_points[name], swiss.buchholz[name], ties=[])
        for name, rank in standings.placings.items()
    }
    for tie in ties:
        rows[tie.bot].ties.append(tie)
        if tie.opponent:
            rows[tie.opponent].ties.append(tie.turned())
    return list(rows.values())


def seeds_of(standings: Standings) -> dict[str, int]:
    """Return each bot's seed in an event, from 1, by name."""
    return {bot.name: seed for seed, bot in enumerate(standings.division.by_seed, 1) if bot}
