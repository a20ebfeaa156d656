"""This module replays a changed game's stored games, before `--keep` lets them go on counting."""

from arena.common.errors import ArenaError
from arena.common.interrupts import check_interrupt
from arena.common.observer import Observer
from arena.common.text import counted
from arena.games.blame import blaming
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.games import GameRecord
from arena.records.terms import GameSpec, Terms
from arena.results.replayable import first_difference
from arena.runner.versions import Versions
from arena.store.reader import ALL_ROUNDS, Store, StoredGame

_GAMES_BETWEEN_REPORTS = 500


def check_keeps(versions: Versions, store: Store, observer: Observer) -> None:
    """Replay the stored games of each game that is being kept, and say what is kept.

    Raises ArenaError, which names the game, if one of them would go otherwise under the new code.
    """
    for game in versions.kept_games:
        if traits_of(load_game(game)).is_hosted:
            observer.warn(
                f"--keep {game.name}: a hosted game cannot be replayed, so it is not checked"
            )
            continue
        # Games under other rules or limits may count again later, so they are replayed too.
        for context in store.contexts():
            terms = store.terms_of(context)
            stored_as = (terms.game.name, terms.game.counted_revision) if terms else None
            if terms and stored_as == (game.name, game.counted_revision):
                _replay_all(game, context, terms, store, observer)
    harnesses = versions.kept_with_harness
    kept = [
        ("harness", harnesses[keep.name])
        if keep.kind == "bot" and keep.name in harnesses
        else (keep.kind, keep.name)
        for keep in versions.new_keeps
    ]
    for kind, name in dict.fromkeys(kept):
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
            return first_difference(game, record)
    except ArenaError as error:
        return f"the game fails: {str(error).splitlines()[-1]}"
