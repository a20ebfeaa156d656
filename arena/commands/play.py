"""`arena play` lets a person play against a bot."""

import secrets
from random import Random

from arena.commands.arguments import GameOptions
from arena.commands.check import choose_terms, open_starter, require_working_harness
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import spell_points
from arena.games import Game
from arena.games.blame import blaming
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.players.bot import retire
from arena.players.human import HumanPlayer, Terminal
from arena.records.bots import BotSource
from arena.records.games import RESIGNED, BotError, GameRecord
from arena.records.sides import Sides
from arena.records.terms import GameSpec
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.runner.copies import BotCopies


def play(
    source: BotSource, options: GameOptions, seat: int, terminal: Terminal, observer: Observer
) -> None:
    """Play one game with the person at `terminal` in `seat`, and the bot in every other seat.

    In a game for one, the bot plays the same deal afterwards. BotError is raised if the bot
    cannot start, or makes a fault.
    """
    with BotCopies(observer) as copies:
        source = copies.on_disk(source)
        terms = choose_terms(options, [source], copies, observer)
        bot = copies.take(source)
        game = load_game(terms.game)
        if traits_of(game).is_hosted:
            raise ArenaError(f"{game.name} is a hosted game, which only bots can play")
        if seat >= game.players:
            raise ArenaError(f"--seat must be from 0 to {game.players - 1}")
        plan = _plan_game(game, terms.game, options)
        person = HumanPlayer(bot.name, terminal)
        referee = Referee(game, adjudicate=terms.adjudicate)
        with open_starter(options.hosting._replace(pin=False), copies, observer) as starter:
            require_working_harness([bot], terms, starter)
            bots = [starter.start(bot, terms) for _ in range(max(1, game.players - 1))]
            try:
                with blaming(game.name, OSError, quiet=False):
                    if game.players == 1:
                        record = referee.play(plan, [person])
                        bots_record = Referee(game).play(plan, bots)
                    else:
                        record = referee.play(plan, [*bots[:seat], person, *bots[seat:]])
                        bots_record = record
            finally:
                retire(bots)
    if fault := record.fault or bots_record.fault:
        raise BotError(fault.problem._replace(cause=f"{bot.name} {fault.problem.cause}"))
    result = _result_for(seat, record, terms.game.sides)
    ending = "you resigned" if record.ending == RESIGNED else record.ending
    terminal.show(f"\n{person.state.describe(None)}\n{result} ({ending}).")
    if record.points:
        if game.players == 1:
            bots_points = bots_record.points or ()
        else:
            bots_points = [*record.points[:seat], *record.points[seat + 1 :]]
        theirs = ", ".join(spell_points(points, 6) for points in bots_points)
        terminal.show(f"Points: you {spell_points(record.points[seat], 6)}, {bot.name} {theirs}.")


def _plan_game(game: Game, spec: GameSpec, options: GameOptions) -> GamePlan:
    """Deal a game from the user's seed, or else at random. An opening is made only on request."""
    seed = (options.seed or secrets.token_hex()).encode()
    seats = range(game.players)
    seeds = [Random(seed + bytes([seat])).getrandbits(31) for seat in seats]
    book = options.book_for(spec)
    line = book.line_for(seed, 0) if book else None
    setup, opening, luck = draw_deal(game, options.openings or 0, seed, 0, line)
    return GamePlan(
        number=0, seating=tuple(seats), seeds=seeds, setup=setup, opening=opening, luck=luck
    )


def _result_for(seat: int, record: GameRecord, sides: Sides) -> str:
    """Return the words that tell the person in `seat` whether their side has won."""
    if len(sides) == 1:
        return "The game is over"
    shares = {side: sum(record.scores[member] for member in side) for side in sides}
    if len(set(shares.values())) == 1:
        return "It is a draw"
    persons_share = next(share for side, share in shares.items() if seat in side)
    return "You lose" if persons_share < max(shares.values()) else "You win"
