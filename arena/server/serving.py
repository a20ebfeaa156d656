"""`arena serve` checks what it is given, opens its socket, and starts the main loop."""

import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from arena.commands.freeze import is_frozen
from arena.commands.submit import submissions_of
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import League, read_league, require_secrets_of
from arena.process.launcher import Launcher
from arena.runner.frozen_league import league_of_results
from arena.runner.runner import Runner, open_pool
from arena.runner.versions import check_names_to_keep, names_of_bots, names_of_game
from arena.server.helpers import Helpers
from arena.server.ladder import Ladder
from arena.server.main_loop import MainLoop
from arena.store.reader import Store


def _require_sandbox(league: League) -> None:
    """Raise ArenaError if the league needs the sandbox, and this machine cannot give it."""
    # With None, a launcher tries the sandbox and explains a failure, where True would raise.
    hosting = league.hosting._replace(sandbox=None if league.hosting.sandbox else False)
    with Launcher(hosting) as launcher:
        if league.hosting.sandbox and not launcher.sandboxed:
            raise ArenaError(
                "a ladder runs whatever is uploaded, so it needs the sandbox, or `sandbox: false`"
                f" in the league file. Here, {launcher.warnings[-1]}"
            )


def _listen(host: str, port: int) -> socket.socket:
    """Open the socket on which the site will take requests."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ArenaError(
            f"cannot listen on {host}:{port}: {error.strerror}; try another --port or --host"
        ) from None


def _names_to_keep(league: League, keep: Sequence[str]) -> list[str]:
    """Return the names in `keep` as an alert knows them. Raise ArenaError for a wrong one.

    An alert knows a game by its own name, where the user may have given its file's.
    """
    games = [division.terms.game for division in league.divisions]
    bots = names_of_bots(bot for division in league.divisions for bot in division.bots)
    check_names_to_keep(keep, bots, games)
    own_names = {name: game.name for game in games for name in names_of_game(game) - bots}
    return [own_names.get(name, name.removesuffix("/")) for name in keep]


def _stand_in_for(file: Path, out: Path) -> League | None:
    """Return a league by which to serve frozen results, if their own file has a mistake."""
    if is_frozen(out):
        try:
            submissions_of(read_league(file, playable=False), file)
        except ArenaError:
            with Store(out) as store:
                if store.manifest().takes_submissions:
                    return league_of_results(store, file)
    return None


def serve(
    file: Path,
    out: Path,
    host: str,
    port: int,
    cluster: str | None,
    observer: Observer,
    say: Callable[[str], None],
    *,
    keep: Sequence[str] = (),
    proxy: str | None = None,
) -> None:
    """Serve a ladder and play its games, until the process is stopped.

    `say` is given a line with the site's address. Before that, trouble raises ArenaError. After
    it, trouble with the games is only a warning, and they are tried again later. `keep` names the
    bots and games that have changed since the last run, and whose stored games go on counting.
    `proxy` is the address of a reverse proxy whose headers the site may trust.
    """
    # These checks come before the ladder, which makes its folder, so a mistake changes nothing.
    stand_in = _stand_in_for(file, out)
    if not stand_in:
        as_written = read_league(file, playable=False)
        keep = _names_to_keep(as_written, keep)
        if not is_frozen(out):
            require_secrets_of(as_written)
    ladder = Ladder(file, out, stand_in)
    league = ladder.league
    if not stand_in:
        _require_sandbox(league)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        helpers = stack.enter_context(Helpers(ladder, listener, proxy))
        # Each play brings its own workers, so this first pool never starts any.
        idle_pool = open_pool(league.hosting, ladder.out, helpers, observer, workers=1)
        runner = stack.enter_context(closing(Runner(ladder.out, idle_pool, observer)))
        stack.enter_context(ladder.requests.taken())
        url_host = f"[{host}]" if ":" in host else host
        address = f"http://{url_host}:{listener.getsockname()[1]}/"
        announce = partial(say, f"Serving {league.name} at {address}")
        MainLoop(ladder, runner, helpers, cluster, observer, announce).run(keep)
