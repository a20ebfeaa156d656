"""The commands that read results warn if the entries or the roster have changed since."""

from arena.common import out_folder
from arena.results.finality import describe_frozen
from arena.runner.inputs import changes_since_last_run
from arena.store.reader import Store

_MOST_NAMED = 20


def command_that_plays(store: Store) -> str:
    """Return the command that plays the games of these results, in backticks."""
    return "`arena serve`" if (store.folder / out_folder.LADDER).is_dir() else "`arena run`"


def staleness_warning(store: Store) -> str | None:
    """Return a warning that names who is out of date in these results, if anybody is."""
    if not (changes := list(dict.fromkeys(changes_since_last_run(store)))):
        return None
    if len(changes) > _MOST_NAMED:
        changes[_MOST_NAMED:] = [f"and there are {len(changes) - _MOST_NAMED:,} more such changes"]
    cure = f"{command_that_plays(store)} brings them up to date."
    if store.finality().is_frozen:
        cure = f"No run changes them, since {describe_frozen(store.folder)}."
    lines = "".join(f"\n  {change}" for change in changes)
    return f"these results are out of date. Since the last run:{lines}\n{cure}"
