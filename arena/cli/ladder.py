"""These commands host a ladder, and invite people to it."""

import sys
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

import click

from arena.cli.options import PATH, cluster_option, keep_option, league_out_option
from arena.cli.output import show
from arena.common.errors import missing_extra


def _proxy_address(_context: click.Context, _option: object, text: str | None) -> str | None:
    """Return a proxy's address as a socket spells it, since the two are compared as text."""
    if text is None or text == "*":
        return text
    try:
        return str(ip_address(text))
    except ValueError:
        raise click.BadParameter(f"expected one IP address, or '*' for any; not {text!r}") from None


def _require_server() -> None:
    from arena.process import system

    system.require_unix("a ladder's server")


@click.command()
@click.argument("file", type=PATH)
@league_out_option
@click.option("--host", default="127.0.0.1", help="The address to listen on [127.0.0.1].")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="[8000]")
@click.option(
    "--proxy",
    metavar="ADDRESS",
    callback=_proxy_address,
    help="The address of the HTTPS proxy in front [127.0.0.1].",
)
@keep_option
@cluster_option
def serve(
    file: Path,
    out: Path | None,
    host: str,
    port: int,
    proxy: str | None,
    keep: tuple[str, ...],
    cluster: str | None,
) -> None:
    """Take uploads in the browser, and show live standings."""
    _require_server()
    if not all(map(find_spec, ("flask", "flask_wtf", "waitress"))):
        raise missing_extra("a ladder", "serve", "flask-wtf", "waitress")
    from arena.cli.progress import watching
    from arena.commands.run import default_out
    from arena.server.serving import serve

    with watching() as observer:
        serve(
            file,
            out or default_out(file),
            host,
            port,
            cluster,
            observer,
            show,
            keep=keep,
            proxy=proxy,
        )


@click.command()
@click.argument("file", type=PATH)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@league_out_option
@click.option("--new", "only_new", is_flag=True, help="Invite only those who have no link.")
@click.option("--organiser", is_flag=True, help="They run the ladder, and enter no bot.")
@click.option(
    "--url",
    default="http://127.0.0.1:8000",
    metavar="BASE",
    help="The ladder's address, for the links.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not CSV.")
def invite(
    file: Path,
    names: tuple[str, ...],
    out: Path | None,
    only_new: bool,
    organiser: bool,
    url: str,
    as_json: bool,
) -> None:
    """Make the links that sign people in.

    Without names, it takes the roster's. Inviting a name again replaces its link, unless you give
    --new.
    """
    _require_server()
    from arena.cli.progress import watching
    from arena.commands.run import default_out
    from arena.results.export import write_rows
    from arena.server.inviting import Invitation, invite
    from arena.server.ladder import Ladder

    ladder = Ladder(file, out or default_out(file))
    with watching() as observer:
        invitations = invite(
            ladder,
            names,
            url,
            observer,
            is_organiser=organiser,
            only_new=only_new,
            is_for_script=as_json,
        )
    write_rows(sys.stdout, Invitation._fields, invitations, "json" if as_json else "csv")


@click.command()
@click.argument("file", type=PATH)
@click.argument("target", metavar="[ZIP]", type=PATH, default="kit.zip")
@click.option(
    "--url",
    default="http://127.0.0.1:8000",
    metavar="BASE",
    help="The ladder's address, for the README.",
)
def kit(file: Path, target: Path, url: str) -> None:
    """Write the zip with which entrants practise at home."""
    from arena.commands.kit.build import save_kit

    save_kit(file, target, url)
    show(f"Wrote {target}. A ladder gives anybody the same files at /kit.zip.")


COMMANDS = (serve, invite, kit)
