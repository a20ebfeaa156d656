"""This is the command `arena init`, which also says what to do next."""

from pathlib import Path

import click

from arena.cli.options import PATH
from arena.cli.output import show
from arena.common.errors import pip_install


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--game", metavar="GAME", help="For this game [Anirac and Prime Rummy].")
@click.option("--class", "for_class", is_flag=True, help="With a harness, a roster and a mark.")
@click.option("--contest", "for_contest", is_flag=True, help="With sign-up, a cup and a final.")
@click.option("--models", "for_models", is_flag=True, help="With two language models.")
def init(
    folder: Path, game: str | None, for_class: bool, for_contest: bool, for_models: bool
) -> None:
    """Make a working league with the house bots."""
    from importlib.util import find_spec

    from arena.commands import starters
    from arena.commands.init import CLASS_HARNESS, CLASS_STARTER, class_needs_harness, init_models
    from arena.commands.init import init as make_league
    from arena.process import system

    if for_class and for_contest:
        raise click.UsageError("give either --class or --contest")
    if for_models and (for_class or for_contest):
        raise click.UsageError("--models goes with neither --class nor --contest")
    if for_models:
        league_file = init_models(folder, game)
    else:
        league_file = make_league(folder, game, for_class=for_class, for_contest=for_contest)
    show(f"Made {league_file}, with the house bots. Next:")
    show(f"  {system.spell_cd(folder)}")
    if for_contest:
        show("  arena invite league.yaml Organiser --organiser")
        show("  arena serve league.yaml")
        return
    if for_models:
        if not find_spec("openai"):
            show(f"  {pip_install('openai>=2')}")
        show("  put your models' names and URLs in league.yaml")
        export = "  or  ".join(system.spell_export("OPENAI_API_KEY"))
        show(f"  {export}   (for a local server, delete `secrets` instead)")
        show("  arena run league.yaml --dry-run")
    if for_class:
        handout = f"the folder {CLASS_HARNESS}/, to fill in {starters.HAND_IN}"
        has_harness = class_needs_harness(game)
        show(f"  give students {handout if has_harness else CLASS_STARTER}")
        show("  save your course site's list of people as class.csv")
        show("  arena import DOWNLOAD.zip --to league.yaml")
    show("  arena run league.yaml")
