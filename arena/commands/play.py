"""`arena play`: a person against a bot."""

import secrets
from random import Random

from arena.commands.arguments import GameOptions
from arena.commands.check import choose_terms, open_starter
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import spell_points
from arena.games.blame import blaming
from arena.games.spec import load_game
from arena.players.bot import retire
from arena.players.human import HumanPlayer, Terminal
from arena.records.games import RESIGNED, BotError
from arena.records.terms import BotSource
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.runner.copies import BotCopies


def play(
    source: BotSource, options: GameOptions, seat: int, terminal: Terminal, observer: Observer
) -> None:
    """Raises BotError if the bot cannot start, or makes a fault."""
    with BotCopies(observer) as copies:
        terms = choose_terms(options, [source := copies.on_disk(source)], copies, observer)
        bot, game = copies.take(source), load_game(terms.game)
        if seat >= game.players:
            raise ArenaError(f"--seat must be from 0 to {game.players - 1}")
        seed = (options.seed or secrets.token_hex()).encode()
        seats = range(game.players)
        seeds = [Random(seed + bytes([n])).getrandbits(31) for n in seats]
        line = book.line_for(seed, 0) if (book := options.book_for(terms.game)) else None
        plan = GamePlan(
            0, tuple(seats), seeds, *draw_deal(game, options.openings or 0, seed, 0, line)
        )
        person = HumanPlayer(bot.name, terminal)
        with open_starter(options.hosting._replace(pin=False), copies, observer) as starter:
            bots = [starter.start(bot, terms) for _ in seats[1:] or [0]]
            try:
                with blaming(game.name, OSError, quiet=False):
                    record = Referee(game, adjudicate=terms.adjudicate).play(
                        plan, [*bots[:seat], person, *bots[seat:]][: game.players]
                    )
                    rival = Referee(game).play(plan, bots) if game.players == 1 else record
            finally:
                retire(bots)
    if fault := record.fault or rival.fault:
        raise BotError(fault.problem._replace(cause=f"{bot.name} {fault.problem.cause}"))
    shares = {side: sum(record.scores[one] for one in side) for side in terms.game.sides}
    own = next(share for side, share in shares.items() if seat in side)
    result = "You lose" if own < max(shares.values()) else "You win"
    result = "It is a draw" if len(set(shares.values())) == 1 else result
    result = "The game is over" if len(shares) == 1 else result
    ending = "you resigned" if record.ending == RESIGNED else record.ending
    terminal.show(f"\n{person.state.describe(None)}\n{result} ({ending}).")
    if record.points:
        others = [*record.points[:seat], *record.points[seat + 1 :]] or rival.points or ()
        own_points, theirs = record.points[seat], ", ".join(spell_points(one, 6) for one in others)
        terminal.show(f"Points: you {spell_points(own_points, 6)}, {bot.name} {theirs}.")
