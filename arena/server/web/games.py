"""Stored games, as data and as replays. A bot's output goes only to its owner and organisers."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from flask import Blueprint, abort, request, url_for

from arena.common.errors import ArenaError
from arena.formats.base import stage_in
from arena.records.manifest import Manifest
from arena.report.downloads import withheld_from
from arena.report.replays import ReplaySet, TooLarge
from arena.results.export import exported_game
from arena.results.visibility import Visibility
from arena.server.accounts import Account
from arena.server.publisher import TABLES
from arena.server.web.visit import ladder, published, visitor
from arena.store.reader import Store, StoredGame

routes = Blueprint("games", __name__)
_ON_A_PAGE = 100
_MAX_FRAMES = 20_000


class _View:
    """One table's games, as one visitor may see them."""

    def __init__(self, manifest: Manifest, game: StoredGame, account: Account | None) -> None:
        bots = game.table.bots
        self._visibility = Visibility(manifest._replace(publish_logs=False), also=bots)
        self.own = [
            bot.name
            for bot in bots
            if account and (account.is_organiser or account.name == bot.name)
        ]

    def of(self, game: StoredGame) -> StoredGame:
        """Even its owner sees a bot by its public name."""
        shown = game.table._replace(bots=self._visibility.bots(game.table.bots))
        record = self._visibility.record(game.record, game.table.bots, self.own)
        return game._replace(table=shown, record=record)


def _exported(game: StoredGame) -> dict[str, Any]:
    return exported_game(game) | withheld_from(game.terms.game)


def _find(store: Store, id: str) -> StoredGame:
    try:
        return store.find_game(id)
    except ArenaError:
        abort(404, "there is no such game")


def _counted(store: Store, bot: str | None, key: str, number: int) -> Iterator[StoredGame]:
    """In the order of their tables' keys, from the game after `number` at the table `key`."""
    manifest = store.manifest()
    terms = {division.context: division.terms for division in manifest.divisions}
    for one, names, rounds, spans in published(TABLES):
        if one < key or (bot is not None and bot not in names):
            continue
        if not (table := store.table(one)) or table.context not in terms:
            continue
        first, view = number + 1 if one == key else 0, None
        for start in range(first // len(names), rounds, _ON_A_PAGE):
            if not store.count(table, range(start, rounds)):
                break
            for record in store.records(table, range(start, min(rounds, start + _ON_A_PAGE))):
                game = StoredGame(
                    terms[table.context], table, record, stage_in(spans, record.round)
                )
                view = view or _View(manifest, game, None)
                if record.number >= first:
                    yield view.of(game)


@routes.get("/api/games")
def games() -> dict[str, object]:
    bot = request.args.get("bot")
    if not (after := re.fullmatch(r"(\w*)-(\d{1,10})", request.args.get("after", "-0"))):
        abort(400, "`after` must be as in the `next` of an earlier answer")
    with Store(ladder().out) as store:
        found = list(islice(_counted(store, bot, after[1], int(after[2])), _ON_A_PAGE + 1))
    following = None
    if len(found) > _ON_A_PAGE:
        place = f"{found[-2].table.key}-{found[-2].record.number}"
        following = url_for(".games", bot=bot, after=place, _external=True)
    return {"games": list(map(_exported, found[:_ON_A_PAGE])), "next": following}


@routes.get("/api/games/<id>")
def game(id: str) -> dict[str, object]:
    with Store(ladder().out) as store:
        view = _View(store.manifest(), stored := _find(store, id), visitor())
    spans = next((one[3] for one in published(TABLES) if one[0] == stored.table.key), ())
    shown = view.of(stored._replace(stage=stage_in(spans, stored.record.round)))
    logs = [
        shown.record.outputs.get(seat, "") if bot.name in view.own else None
        for seat, bot in enumerate(stored.seated)
    ]
    return _exported(shown) | {"logs": logs}


@routes.get("/replays/<id>")
def replay(id: str) -> dict[str, object]:
    with Store(ladder().out) as store:
        view = _View(store.manifest(), stored := _find(store, id), visitor())
        records = store.round(stored.table, stored.record.round)
    replays = ReplaySet(_MAX_FRAMES)
    try:
        replays.add_round([view.of(stored._replace(record=one)) for one in records])
    except (TooLarge, ArenaError):
        abort(422, "it is too long or the game has failed; the organiser can try `arena replay`")
    return replays.data()
