"""The commands that read results warn if the entries or the roster have changed since."""

from pathlib import Path

from arena.common import out_folder
from arena.common.document import Unreadable, read_document
from arena.results.finality import describe_frozen
from arena.runner.inputs import changes_since_last_run, stored_inputs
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
    lines = "".join(f"\n  {change}" for change in changes)
    return f"these results are out of date. Since the last run:{lines}\n{_cure(store)}"


def mark_warning(store: Store) -> str | None:
    """Return a warning if the league file now has another `mark` than these results have."""
    if not (inputs := stored_inputs(store)):
        return None
    try:  # Only the YAML is read, since reading the league would run its game's code.
        keys = read_document(Path(inputs.league_file))[0].value
    except Unreadable:
        return None
    node = keys.get("mark") if isinstance(keys, dict) else None
    mark = "" if not node or node.is_empty else str(node.value).strip()
    if mark == store.manifest().mark:
        return None
    return f"these grades are out of date, since `mark` has changed. {_cure(store)}"


def _cure(store: Store) -> str:
    if store.finality().is_frozen:
        return f"No run changes them, since {describe_frozen(store.folder)}."
    return f"{command_that_plays(store)} brings them up to date."
