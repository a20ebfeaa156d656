"""The questions that every measure answers, and the games that it is given."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from arena.records.games import GameRecord
from arena.records.manifest import Division
from arena.records.terms import GameSpec
from arena.stats.matches import MatchLeads
from arena.stats.misfit import Misfit
from arena.stats.ratings import Ratings
from arena.stats.rounds import Flags, Floats, Ints, Rounds
from arena.stats.sequential import Hypotheses, SequentialTest

DARKEST_SHADE = 8  # A head-to-head map's cells have shades from 0 to this.
BotPair = tuple[int, int]


class Interval(NamedTuple):
    """An estimate, with the ends of its 95% interval."""

    value: float
    low: float
    high: float


class HeatCell(NamedTuple):
    """One cell of a head-to-head map."""

    shade: int
    text: str


class SideResults(Protocol):
    """The results of many games, as arrays with a row for each game."""

    seating: Ints  # For each column, its bot's place at the table.
    scores: Floats
    points: Floats | None  # NaN stands for a game without points.


class PlayedGames(SideResults, Protocol):
    """The games that count in a division. `results.games.Games` describes each member."""

    division: Division
    names: list[str]
    bots: Ints
    has_one_side: bool
    at_fault: Flags
    is_clean: Flags

    @property
    def round(self) -> Ints:
        """Return the index of each game's round."""

    def rounds_for_elo(self, kept: Flags | None = None) -> Rounds:
        """Return the `kept` rounds, or all, in the form that Elo is fitted to."""

    def rounds_for_points(self) -> Rounds:
        """Return the rounds with each bot's total points, from the games that have all points."""

    def mean_points(self, kept: Flags | None = None) -> Ratings:
        """Return each bot's mean points in the `kept` rounds, or in all."""


class DuelGame(NamedTuple):
    """One game between NEW and OLD."""

    record: GameRecord
    is_new: Sequence[bool]  # For each side, whether NEW played it.


class DuelScorer(ABC):
    """This turns the rounds between two bots into numbers, for `arena versus` and `arena tune`."""

    @abstractmethod
    def score_round(self, games: Sequence[DuelGame], clear_win: float) -> float:
        """Return NEW's result in one round, in the form that the test and the leads take.

        `clear_win` is the lead to assume for a game that a fault ended without points.
        """

    @abstractmethod
    def new_test(self, hypotheses: Hypotheses) -> SequentialTest:
        """Return a sequential test that has seen no round."""

    @abstractmethod
    def new_match_leads(self) -> MatchLeads:
        """Return the estimator that turns each match of a tuning into one lead."""


class Measure(ABC):
    """One way to say how good a bot is.

    A bot's *rating* is what the standings rank by. Its *result* is what it gets in single games:
    a share of the one point, or the game's own points.
    """

    name: ClassVar[str]  # The value of `rank_by` that chooses this measure.
    columns: ClassVar[tuple[str, str, str]]  # The standings' columns for a rating and its interval.
    needs_points: ClassVar[bool]  # Whether it relies on every game ending with points.
    repeats_mislead: ClassVar[bool]  # Whether repeated games make an interval too narrow.
    level_tie: ClassVar[float]  # The figure of a tie in which neither bot leads.

    # The words for pages and tables.
    heading: ClassVar[str]  # A rating, at the start of a heading.
    noun: ClassVar[str]  # A rating, within a sentence.
    unit: ClassVar[str]  # What follows a difference of two ratings.
    plot_title: ClassVar[str]
    axis_label: ClassVar[str]
    has_whole_ticks: ClassVar[bool]
    result_name: ClassVar[str]  # A result. It is also the column of `--pairs` that holds one.
    tie_heading: ClassVar[str]
    tie_legend: ClassVar[str]
    heat_legend: ClassVar[str]
    bounds_note: ClassVar[str] = ""  # What the user must know of a sequential test's bounds.

    @abstractmethod
    def check_game(self, game: GameSpec) -> None:
        """Raise ValueError, with the cause, if `game` cannot be ranked by this measure."""

    # Rating.

    @abstractmethod
    def rate(self, games: PlayedGames) -> Ratings | None:
        """Return every bot's rating, or None if this measure does not apply to the game."""

    @abstractmethod
    def rate_so_far(self, games: PlayedGames, kept: Flags, anchor: int | None) -> Floats:
        """Return the ratings, without intervals, that only the `kept` rounds would give."""

    @abstractmethod
    def for_ranking(self, ratings: Floats) -> Floats:
        """Return the ratings without the rounding errors that would split a shared rank."""

    @abstractmethod
    def for_export(self, rating: float) -> float:
        """Return a rating with the digits that the standings' columns have."""

    @abstractmethod
    def cautions(self, games: PlayedGames) -> Iterator[str]:
        """Yield the reasons why this measure may mislead for these games."""

    @abstractmethod
    def misfit(self, games: PlayedGames, ratings: Ratings) -> Misfit:
        """Return the results that one rating for each bot cannot describe."""

    def rating_in(self, row: object) -> Interval | None:
        """Return the rating that a row of the standings has in this measure's columns."""
        rating = Interval(*(getattr(row, column) for column in self.columns))
        return None if rating.value is None else rating

    # Comparing.

    @abstractmethod
    def side_result(self, record: GameRecord, side: tuple[int, ...]) -> float:
        """Return the result that the seats of one side got in a game."""

    @abstractmethod
    def mean_result(self, games: PlayedGames, rows: Ints, side: int) -> tuple[int, Interval] | None:
        """Return how many of the games in `rows` gave `side` a result, and the mean of those."""

    def result_in(self, pair: object) -> float | None:
        """Return a bot's mean result against one opponent, from a row of `--pairs`."""
        result: float | None = getattr(pair, self.result_name)
        return result

    @abstractmethod
    def game_leads(self, games: SideResults) -> Floats:
        """Return by how much the first of a table's two bots won each game, or NaN if unknown."""

    @abstractmethod
    def tie_figures(self, leads: Floats) -> tuple[float, ...]:
        """Return the first bot's figure for a tie, followed by its interval if it has one."""

    @abstractmethod
    def heat_cells(self, results: Mapping[BotPair, float | None]) -> dict[BotPair, HeatCell]:
        """Return the cells of a head-to-head map, given each pair's result."""

    # Testing.

    @abstractmethod
    def duel_scorer(self, game: GameSpec) -> DuelScorer:
        """Return the scorer for two bots that play `game`."""

    # Formatting.

    @abstractmethod
    def spell_rating(self, rating: float) -> str:
        """Return a rating as a table shows it."""

    def spell_interval(self, rating: Interval) -> str:
        """Return the interval of a rating as a table shows it."""
        return f"{self.spell_rating(rating.low)} to {self.spell_rating(rating.high)}"

    @abstractmethod
    def spell_lead(self, lead: float) -> str:
        """Return a difference of two ratings, with its sign."""

    @abstractmethod
    def spell_lead_so_far(self, lead: float, margin: float) -> str:
        """Return a lead with its margin of error and its unit, for a line of progress."""

    @abstractmethod
    def spell_result(self, result: float) -> str:
        """Return a mean result as a table shows it."""

    @abstractmethod
    def describe_result(self, result: float) -> str:
        """Return a mean result as a sentence gives it."""

    @abstractmethod
    def spell_tie_figure(self, figure: float) -> str:
        """Return one of `tie_figures` as a cross-table or a bracket shows it."""

    @abstractmethod
    def spell_tie_total(self, figure: float, games: int) -> str:
        """Return what one bot made in a tie of so many games, given its first `tie_figures`."""

    @abstractmethod
    def spell_tally(self, figure: float, games: int) -> str:
        """Return a tie's result as its players would give it, from the side of that bot."""
