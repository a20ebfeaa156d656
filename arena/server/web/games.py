"""These routes give stored games, as data and as replays.

A bot's output goes only to its owners and to organisers.
"""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice
from typing import Any

from flask import Blueprint, Response, abort, request, send_file, url_for

from arena.common.errors import ArenaError
from arena.formats.base import stage_in
from arena.games import Game
from arena.records.manifest import Manifest
from arena.report import attached_files
from arena.report.downloads import withheld_from
from arena.report.replays import ReplaySet, TooLarge, why_not_replayed
from arena.results.export import exported_game
from arena.results.hosted_playback import game_of
from arena.results.visibility import Visibility
from arena.server.accounts import Account
from arena.server.publisher import TABLES, PublishedTable
from arena.server.web.visit import ladder, published, visitor
from arena.store.reader import Store, StoredGame

routes = Blueprint("games", __name__)
_GAMES_ON_A_PAGE = 100
_ROUNDS_READ_AT_ONCE = 100
_MAX_FRAMES = 20_000
# This gives an answer an origin of its own, even if somebody opens its address outside a frame.
_SANDBOX = f"sandbox allow-scripts; {attached_files.FRAME_POLICY}; frame-ancestors 'self'"


def _may_read_output(account: Account | None, bot_name: str) -> bool:
    if not account:
        return False
    return account.is_organiser or bot_name in (account.name, ladder().entry_of(account))


def _as_seen_by(
    account: Account | None, manifest: Manifest, games: Sequence[StoredGame]
) -> list[StoredGame]:
    """Return the games without the output that a visitor may not read. None is the public.

    Every bot goes by its public name, even for its owner.
    """
    bots = [bot for game in games for bot in game.table.bots]
    new_names = ladder().new_names()
    visibility = Visibility(manifest._replace(publish_logs=False), also=bots, new_names=new_names)
    readable = {bot.name for bot in bots if _may_read_output(account, bot.name)}
    is_organiser = bool(account and account.is_organiser)
    return [
        game._replace(
            table=game.table._replace(bots=visibility.bots(game.table.bots)),
            record=visibility.record(game.record, game.table.bots, readable),
            attached=game.attached if is_organiser else visibility.attached(game, readable),
        )
        for game in games
    ]


def _exported(game: StoredGame) -> dict[str, Any]:
    """Return a game as `arena export` gives it, less anything from the game's private files."""
    return exported_game(game) | withheld_from(game.terms.game)


def _find_or_404(store: Store, id: str) -> StoredGame:
    try:
        return store.find_game(id)
    except ArenaError:
        abort(404, "there is no such game")


def _published_tables() -> Iterator[PublishedTable]:
    return map(PublishedTable._make, published(TABLES))


def _games_that_count(
    store: Store, manifest: Manifest, bot: str | None, after_key: str, after_number: int
) -> Iterator[StoredGame]:
    """Yield the games that count, in order of their tables' keys and then of their numbers.

    They start after game `after_number` of the table `after_key`. If `bot` is given, they are only
    those of the bot with that public name.
    """
    terms = {division.context: division.terms for division in manifest.divisions}
    for counted in _published_tables():
        if counted.key < after_key or (bot is not None and bot not in counted.bots):
            continue
        table = store.table(counted.key)
        if not table or table.context not in terms:  # The publisher is behind the league.
            continue
        first_number = after_number + 1 if counted.key == after_key else 0
        first_round = first_number // len(counted.bots)
        for start in range(first_round, counted.rounds, _ROUNDS_READ_AT_ONCE):
            if not store.count(table, range(start, counted.rounds)):
                break
            stop = min(counted.rounds, start + _ROUNDS_READ_AT_ONCE)
            for record in store.records(table, range(start, stop)):
                if record.number >= first_number:
                    yield StoredGame(
                        terms=terms[table.context],
                        table=table,
                        record=record,
                        stage=stage_in(counted.spans, record.round),
                    )


@routes.get("/api/games")
def list_games() -> dict[str, object]:
    """Answer with one page of the games that count, and the address of the next page."""
    bot = request.args.get("bot")
    after = re.fullmatch(r"(?P<key>\w*)-(?P<number>\d{1,10})", request.args.get("after", "-0"))
    if not after:
        abort(400, "`after` must be as in the `next` of an earlier answer")
    with ladder().results() as store:
        manifest = store.manifest()
        remaining = _games_that_count(store, manifest, bot, after["key"], int(after["number"]))
        games = list(islice(remaining, _GAMES_ON_A_PAGE))
        has_more = next(remaining, None) is not None
    next_url = None
    if has_more:
        last_game = f"{games[-1].table.key}-{games[-1].record.number}"
        next_url = url_for(".list_games", bot=bot, after=last_game, _external=True)
    return {"games": list(map(_exported, _as_seen_by(None, manifest, games))), "next": next_url}


@routes.get("/api/games/<id>")
def show_game(id: str) -> dict[str, object]:
    """Answer with one game, and the log of each seat whose output the visitor may read."""
    account = visitor()
    with ladder().results() as store:
        manifest = store.manifest()
        game = _find_or_404(store, id)
    spans = next((table.spans for table in _published_tables() if table.key == game.table.key), ())
    game = game._replace(stage=stage_in(spans, game.record.round))
    [shown] = _as_seen_by(account, manifest, [game])
    logs = [
        shown.record.outputs.get(seat, "") if _may_read_output(account, bot.name) else None
        for seat, bot in enumerate(game.seated)
    ]
    return _exported(shown) | {"logs": logs}


class _FileLinks:
    """This gives a replay the addresses of a hosted game's files, which are fetched on demand."""

    def add(self, game: Game, stored: StoredGame) -> dict[str, Any]:
        """Return the `files` and `pages` of a game's replay."""
        files = attached_files.unpacked_files(stored)
        return {
            "files": [
                {
                    "name": attached_files.download_name(name),
                    "size": len(contents),
                    "url": url_for(".attached_file", id=stored.id, name=name),
                }
                for name, contents in files.items()
            ],
            "pages": [
                {"title": page.title, "url": url_for(".attached_page", id=stored.id, number=number)}
                for number, page in enumerate(attached_files.pages_of(game, files))
            ],
        }


@routes.get("/replays/<id>")
def replay(id: str) -> dict[str, object]:
    """Answer the replay page with the data for a game, and for the other games of its round."""
    account = visitor()
    with ladder().results() as store:
        manifest = store.manifest()
        game = _find_or_404(store, id)
        # Notes are large, so a stranger's request does not even unpack them.
        and_notes = any(_may_read_output(account, bot.name) for bot in game.table.bots)
        games = [
            store.with_attachments(game._replace(record=record), and_notes=and_notes)
            for record in store.round(game.table, game.record.round)
        ]
    games = _as_seen_by(account, manifest, games)
    replays = ReplaySet(_FileLinks(), _MAX_FRAMES)
    try:
        replays.add_round(games)
    except TooLarge:
        abort(422, "it is too long; the organiser can try `arena replay`")
    except ArenaError as error:
        abort(422, why_not_replayed(error))
    return replays.data()


def _with_visible_files(id: str) -> StoredGame:
    """Return a game with those of its attachments that the visitor may have."""
    with ladder().results() as store:
        manifest = store.manifest()
        game = store.with_attachments(_find_or_404(store, id), and_notes=False)
    [shown] = _as_seen_by(visitor(), manifest, [game])
    if shown.attached.withheld:
        abort(403, shown.attached.withheld)
    return shown


@routes.get("/replays/<id>/files/<name>")
def attached_file(id: str, name: str) -> Response:
    """Answer with a file that a hosted game attached, to be saved and never shown."""
    attached = _with_visible_files(id).attached
    if name not in attached.file_names:
        abort(404, "the game has no such file")
    answer = send_file(
        BytesIO(attached.read(name)),
        "application/octet-stream",
        as_attachment=True,
        download_name=attached_files.download_name(name),
    )
    answer.headers.update({"Content-Security-Policy": _SANDBOX, "Cache-Control": "no-store"})
    return answer


@routes.get("/replays/<id>/pages/<int:number>")
def attached_page(id: str, number: int) -> Response:
    """Answer with one of a hosted game's own pages, in a sandbox."""
    stored = _with_visible_files(id)
    files = attached_files.unpacked_files(stored)
    pages = attached_files.pages_of(game_of(stored), files) if files else []
    if number >= len(pages):
        abort(404, "the game has no such page")
    page = "".join([attached_files.frame_start(), *pages[number].pieces])
    return Response(page.encode(errors="replace"), headers={"Content-Security-Policy": _SANDBOX})
