"""This module replays a changed game's stored games, before `--keep` lets them go on counting."""

from math import isclose

from arena.common.errors import ArenaError
from arena.common.interrupts import check_interrupt
from arena.common.observer import Observer
from arena.common.text import counted, spell_points
from arena.games import Game, IllegalMove, Outcome, steps
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.settling import settle
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.games import ADJUDICATED, RESIGNED, GameRecord
from arena.records.terms import GameSpec, Terms
from arena.runner.versions import Versions
from arena.store.reader import ALL_ROUNDS, Store, StoredGame

_GAMES_BETWEEN_REPORTS = 500


def check_keeps(versions: Versions, store: Store, observer: Observer) -> None:
    """Replay the stored games of each game that is being kept, and say what is kept.

    Raises ArenaError, which names the game, if one of them would go otherwise under the new code.
    """
    for game in versions.kept_games:
        # Games under other rules or limits may count again later, so they are replayed too.
        for context in store.contexts():
            terms = store.terms_of(context)
            stored_as = (terms.game.name, terms.game.counted_revision) if terms else None
            if terms and stored_as == (game.name, game.counted_revision):
                _replay_all(game, context, terms, store, observer)
    for kind, name in dict.fromkeys((keep.kind, keep.name) for keep in versions.new_keeps):
        observer.note(f"keeping the stored games of the {kind} {name}, from before it changed")
    for name in versions.unchanged_names():
        observer.note(f"--keep {name}: it has not changed since its games were played")


def _replay_all(
    kept: GameSpec, context: str, terms: Terms, store: Store, observer: Observer
) -> None:
    """Replay the games of one context under the `kept` code, with the rules that they had."""
    before = terms.game
    rules = tuple((key, dict(before.rules).get(key, value)) for key, value in kept.rules)
    changed = kept._replace(players=before.players, rules=rules, teams=before.teams)
    try:
        load_game(changed)
    except ArenaError:  # The new code refuses those rules, so their games can never count again.
        return
    tables = store.tables(context)
    games = (
        StoredGame(terms, table, record)
        for table in tables
        for record in store.records(table, ALL_ROUNDS)
    )
    total = sum(store.count(table, ALL_ROUNDS) for table in tables)
    label, unrepeatable = f"replaying {terms.division}", 0
    for done, stored in enumerate(games):
        if not done % _GAMES_BETWEEN_REPORTS:
            check_interrupt()
            observer.progress(label, done, total)
        if difference := _difference(changed, stored.record):
            if _never_repeated(before, stored.record):
                unrepeatable += 1
                continue
            raise ArenaError(
                f"--keep {kept.name}: the change affects play. In game {stored.id} of"
                f" {terms.division}, {difference}. Nothing was changed; run again without"
                " --keep to play new games"
            )
    if total:
        observer.progress(label, total, total)
    if unrepeatable:
        observer.warn(
            f"{counted(unrepeatable, 'stored game')} of {terms.division} could not be"
            " checked, since even the earlier code does not play them the same way twice"
        )


def _never_repeated(before: GameSpec, record: GameRecord) -> bool:
    """Tell whether even the code that played a game, if it is at hand, cannot replay it."""
    return before.source is not None and bool(_difference(before, record))


def _difference(spec: GameSpec, record: GameRecord) -> str:
    """Say how a stored game goes otherwise under the game `spec`, or return "" if it does not."""
    try:
        game = load_game(spec)
        with blaming(game.name):
            return _first_difference(game, record)
    except ArenaError as error:
        return f"the game fails: {str(error).splitlines()[-1]}"


def _first_difference(game: Game, record: GameRecord) -> str:
    """Play a record's moves, and describe the first thing that is not as the record has it."""
    state = steps.start(game, record.setup, [value for _, value in record.chance])
    ply = 0
    while ply < len(record.moves):
        if state.outcome:
            return f"the game is already over before move {ply + 1}"
        seats = steps.movers(state)
        if not seats or seats != list(record.movers[ply : ply + len(seats)]):
            return f"move {ply + 1} falls to another seat"
        try:
            steps.play(state, dict(zip(seats, record.moves[ply:], strict=False)))
        except IllegalMove as error:
            return f"move {ply + 1} is no longer legal: {error}"
        ply += len(seats)
    return _difference_at_the_end(game, record, state.outcome)


def _difference_at_the_end(game: Game, record: GameRecord, outcome: Outcome | None) -> str:
    """Compare the outcome after a record's last move with the one that is stored."""
    if not outcome:
        # A stand-in finishes the game of a seat at fault, unless every side has made one.
        offenders = {fault.seat for fault in record.faults}
        sides = traits_of(game).sides
        is_played_on = record.points or (
            traits_of(game).plays_on and any(offenders.isdisjoint(side) for side in sides)
        )
        is_cut_short = record.ending in (ADJUDICATED, RESIGNED) or (
            record.faults and not is_played_on
        )
        return "" if is_cut_short else "the game is not over after its last move"
    if hooks_of(game).asks_for_opinions:
        return ""  # The players' opinions settled the result, and they are not stored.
    offenders = {fault.seat for fault in record.faults}
    outcome = settle(game, outcome, offenders)
    for what, stored, replayed in (
        ("points", record.points or (), points_of(outcome) or ()),
        ("scores", record.scores, outcome.scores),
    ):
        if len(stored) != len(replayed) or not all(map(isclose, stored, replayed)):
            spelt = [
                " ".join(map(spell_points, figures)) or "none" for figures in (stored, replayed)
            ]
            return f"the {what} were {spelt[0]}, and would now be {spelt[1]}"
    return ""
