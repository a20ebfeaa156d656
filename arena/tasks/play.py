"""`arena play`: a person against a bot."""

import secrets
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games import Game, IllegalMove, State
from arena.games.spec import load_game
from arena.process.scratch import Scratch
from arena.records.played import BotError, Problem
from arena.records.terms import BotSource, TimeControl
from arena.referee.deal import draw_deal
from arena.referee.match import Referee
from arena.referee.player import retire
from arena.referee.seat import Answer, Player
from arena.tasks.check import choose_terms, open_lobby
from arena.tasks.entries import Depot
from arena.tasks.observer import Observer
from arena.tasks.options import GameOptions, usual_hosting
from arena.text import nearest, shorten

_COMMANDS = "`moves` lists your moves, and `quit` resigns."


class Terminal(NamedTuple):
    show: Callable[[str], None]
    read: Callable[[str], str]  # Raises EOFError at the end of input.


def _meant(typed: str, legal: list[str]) -> str:
    """People type `discard 7H`, `7H` or `d`. Where that fits just one move, it is that move."""
    move = ":".join(typed.lower().split())
    fitting = [
        one
        for one in legal
        if one.lower().partition(":")[2] == move or (one.isalpha() and one.startswith(move))
    ]
    return fitting[0] if move and len(fitting) == 1 else move


class _Person(Player):
    def __init__(self, game: Game, state: State, names: list[str], terminal: Terminal) -> None:
        super().__init__(TimeControl(1000))
        self._game = game
        self._state = state
        self._names = names
        self._show, self._read = terminal

    def ask(self, prompt: str, limit: float) -> Answer:
        self.tell(prompt)
        self._show(f"\n{self._state.describe(self._state.seat)}")
        while True:
            try:
                typed = self._read("Your move: ").strip()
            except EOFError:
                typed = "quit"
            legal = self._state.legal_moves()
            move = _meant(typed, legal)
            try:
                return self._state.copy().play(move), 0.0, ""
            except IllegalMove as error:
                if typed.lower() in ("quit", "exit", "resign"):
                    raise BotError(Problem("resigned", "resigned")) from None
                self._show(self._help(typed, move, legal, str(error)))

    def _help(self, typed: str, move: str, legal: list[str], reason: str) -> str:
        if typed.lower() in ("moves", "legal"):
            return " ".join(legal)
        if typed.lower() in ("", "help", "?"):
            return f"{self._game.move_help} {_COMMANDS}".strip()
        guess = nearest(move, legal, likeness=0.7)
        advice = f"Did you mean {guess}?" if guess else _COMMANDS
        return f"You cannot play {shorten(typed, 40)!r}: {reason}.\n{advice}"

    def tell(self, lines: str) -> None:
        for word, *rest in map(str.split, lines.splitlines()):
            if word == "played" and self._names[int(rest[0])]:
                self._show(f"{self._names[int(rest[0])]} plays {rest[1]}")


def play(
    source: BotSource, options: GameOptions, seat: int, terminal: Terminal, observer: Observer
) -> None:
    """Raises BotError if the bot cannot start, or makes a fault."""
    candidates = options.candidates([source])
    with Scratch() as scratch:
        depot = Depot(scratch.folder)
        bot = depot.take(source)
        terms = choose_terms(candidates, [bot], depot, observer)
        game = load_game(terms.game)
        if seat >= game.players:
            raise ArenaError(f"--seat must be from 0 to {game.players - 1}")
        seed = (options.seed or secrets.token_hex()).encode()
        deal = draw_deal(game, options.openings or 0, seed, 0)
        state = game.start(deal.setup)
        seats = range(game.players)
        names = ["" if n == seat else f"{bot.name} ({game.seat_name(n)})" for n in seats]
        with open_lobby(usual_hosting()._replace(pin=False), depot, observer) as lobby:
            bots = [lobby.admit(bot, terms) for _ in seats[1:]]
            players: list[Player] = list(bots)
            players.insert(seat, _Person(game, state, names, terminal))
            about = [f"You are {game.seat_name(seat)}.", game.summary(), game.move_help, _COMMANDS]
            terminal.show("\n".join(filter(None, about)))
            try:
                seeds = [Random(seed + bytes([n])).getrandbits(31) for n in seats]
                match = Referee(game).play(deal, players, seeds, state)
            finally:
                retire(bots)
    if match.problem and match.fault_seat != seat:
        raise BotError(match.problem._replace(cause=f"{bot.name} {match.problem.cause}"))
    scores = match.outcome.scores
    result = "You lose" if scores[seat] < max(scores) else "You win"
    result = "It is a draw" if len(set(scores)) == 1 else result
    ending = "you resigned" if match.problem else match.outcome.ending
    terminal.show(f"\n{state.describe(None)}\n{result} ({ending}).")
