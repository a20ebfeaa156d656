"""This module chooses the house bots that study a game's balance, and how hard they work."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.commands.starters import house_bots
from arena.common.text import counted
from arena.games import Game
from arena.process import system
from arena.records.bots import BotSource
from arena.records.terms import GameSpec
from arena.records.time_control import TimeControl
from arena.referee.effort import Effort

USUAL_GAMES = 400  # This many give a seat's score within 5 points.
_LEVELS = 3
_STEP = 4  # Each level does this many times the work of the one below.

# This much processor time is planned for a variant's strongest level. Most games take far less.
_SECONDS = 150
# These are the playouts for a move and the games at each level, from the dearest plan down.
_PLANS = ((256, 400), (128, 400), (64, 400), (64, 200), (32, 200), (32, 100), (16, 100), (16, 40))
_RANDOM_GAMES = (400, 100, 20)  # These are the plans for a game that is too slow to search.
_FEWEST_USEFUL_PLAYOUTS = 16
_LONGEST_PLAYOUT = 300  # mcts ends a playout after this many steps, unless points are at stake.
# mcts itself takes this long for each step of a playout, and for each legal move in its tree.
_SECONDS_A_STEP, _SECONDS_A_CHOICE = 3e-6, 8e-6
_SECONDS_A_MOVE = 1e-4  # The referee takes this long to ask a bot for a move.


class Player(NamedTuple):
    """A player is a house bot at one strength."""

    description: str
    bot: BotSource
    is_weak: bool = False  # True if its play is so near to random that it shows nothing else.


class Lineup(NamedTuple):
    """A lineup has the players of a study, the strongest first."""

    players: list[Player]
    games: int = USUAL_GAMES  # How many games each of them plays against itself.
    limit: str = ""  # A sentence that says how the study was cut down to save time, if it was.


class _Searcher(NamedTuple):
    """A searcher is a house bot whose strength is set by the work that it does for a move."""

    file: str
    unit: str  # What its work is counted in.
    args: tuple[str, ...]  # The amount of work follows these.
    least_useful_work: int

    def levels(self, most_work: int) -> list[Player]:
        """Return the bot at `most_work`, and then at ever less."""
        bot = _house_bot(self.file).bot
        amounts = [most_work // _STEP**level for level in range(_LEVELS)]
        return [
            Player(
                description=f"{bot.name} at {counted(work, self.unit)} a move",
                bot=bot._replace(name=f"{bot.name}-{work}", args=(*self.args, str(work))),
                is_weak=work < self.least_useful_work,
            )
            for work in amounts
            if work > 1 or work == most_work  # One playout chooses a move at random.
        ]


# Without `--shuffle`, all seats lean to the first legal move, which would tilt matching pennies.
_MCTS = _Searcher("mcts.py", "playout", ("--shuffle", "--playouts"), _FEWEST_USEFUL_PLAYOUTS)
# With `--draw -60`, deep neither seeks draws nor avoids them.
_DEEP = _Searcher("anirac/deep.cpp", "position", ("--draw", "-60", "--nodes"), 1000)
_ALPHABETA = _Searcher("anirac/alphabeta.py", "position", ("--shuffle", "--nodes"), 50)
# These games have house bots that do a fixed amount of work. The strongest comes first.
_FIXED_BOTS = {
    "prime-rummy": ("prime_rummy/counter.py", "prime_rummy/greedy.py"),
    "light-cycles": ("light_cycles/voronoi.py", "light_cycles/flood_fill.py"),
    "prisoners-dilemma": ("prisoners_dilemma/tit_for_tat.py",),
}


def _house_bot(file: str) -> Player:
    path = house_bots() / file
    return Player(description=path.stem, bot=BotSource(name=path.stem, path=path))


def random_player() -> Player:
    return _house_bot("random_bot.py")._replace(is_weak=True)


def lineup_for(
    spec: GameSpec, games: Sequence[tuple[Game, Effort]], work: int | None, time: TimeControl | None
) -> Lineup:
    """Return the players for a game, given its variants. All get the same, so that they compare.

    `work` is the user's choice of the playouts or positions for a move at the strongest level,
    and `time` of a clock to take its place.
    """
    if spec.reference == "anirac":
        searcher, usual_work = (_DEEP, 16_000) if system.find_program("c++") else (_ALPHABETA, 256)
        return (
            _on_the_clock(searcher, time) if time else Lineup(searcher.levels(work or usual_work))
        )
    if spec.reference in _FIXED_BOTS and not work:
        return Lineup(list(map(_house_bot, _FIXED_BOTS[spec.reference])))
    if any(effort.sample_seconds is None for _, effort in games):
        return _random_lineup(games, "No bot can search without the game's sample(). Try `--bot`.")
    if time:
        return _on_the_clock(_MCTS, time)
    if work:
        return Lineup(_MCTS.levels(work))
    seconds = max(_seconds_for_a_playout_a_move(game, effort) for game, effort in games)
    for playouts, count in _PLANS:
        if playouts * count * seconds <= _SECONDS:
            limit = "The game is slow to search, so the run was cut down. Raise `--rounds`."
            return Lineup(_MCTS.levels(playouts), count, limit if count < USUAL_GAMES else "")
    limit = "The game is too slow to search in a short run. Try `--bot`, or `--work` and wait."
    return _random_lineup(games, limit)


def _random_lineup(games: Sequence[tuple[Game, Effort]], limit: str) -> Lineup:
    """Return a lineup of random moves alone, with as many games as there is time for."""
    seconds = max(effort.steps * (effort.step_seconds + _SECONDS_A_MOVE) for _, effort in games)
    count = next((count for count in _RANDOM_GAMES if count * seconds <= _SECONDS), 2)
    return Lineup([random_player()], count, limit)


def _on_the_clock(searcher: _Searcher, time: TimeControl) -> Lineup:
    """Return a lineup of one bot that is limited by its clock, and not by its work."""
    bot = _house_bot(searcher.file).bot._replace(args=searcher.args[:-1])
    return Lineup([Player(f"{bot.name} on a clock of {time}", bot)])


def _seconds_for_a_playout_a_move(game: Game, effort: Effort) -> float:
    """Estimate how long one game takes if mcts makes one playout for each of its moves."""
    length = effort.steps / 2 + 1
    if game.rank_by != "points":
        length = min(length, _LONGEST_PLAYOUT)
    start = effort.sample_seconds if game.hidden or game.secret_moves else effort.copy_seconds
    playout = length * (effort.step_seconds + _SECONDS_A_STEP) + effort.moves * _SECONDS_A_CHOICE
    return effort.steps * effort.movers * (playout + (start or 0))
