"""This is the one interface to all that differs between Windows and the systems like Unix.

`unix/` and `windows/` give the same names. No code outside `process/` asks which of them is in use.
"""

import sys

if sys.platform == "win32":
    from arena.process.system.windows import confinement
    from arena.process.system.windows.children import KILLED, launch, spell_status
    from arena.process.system.windows.commands import (
        MAY_SANDBOX,
        find_program,
        in_folder,
        is_program,
        quote,
        split_words,
        variable_name,
        without_shell,
    )
    from arena.process.system.windows.locks import lock, locked_folder
    from arena.process.system.windows.measuring import KNOWS_WAITS, peak_resident, read_clocks
    from arena.process.system.windows.own_process import (
        DETACHED,
        MOST_WORKERS,
        ignore_interrupts,
        is_root,
        keep_to_cores,
        most_open_files,
        most_tasks,
        physical_memory,
        readable,
        require_unix,
        starting_worker,
    )
    from arena.process.system.windows.paths import PROGRAM_SUFFIXES, exists_as_spelt, path_flaw
    from arena.process.system.windows.pipes import READABLE, Poller, read, write
    from arena.process.system.windows.terminal import (
        THEN,
        expand_path,
        spell_cd,
        spell_export,
    )
else:
    from arena.process.system.unix import confinement
    from arena.process.system.unix.children import KILLED, launch, spell_status
    from arena.process.system.unix.commands import (
        MAY_SANDBOX,
        find_program,
        in_folder,
        is_program,
        quote,
        split_words,
        variable_name,
        without_shell,
    )
    from arena.process.system.unix.locks import lock, locked_folder
    from arena.process.system.unix.measuring import KNOWS_WAITS, peak_resident, read_clocks
    from arena.process.system.unix.own_process import (
        DETACHED,
        MOST_WORKERS,
        ignore_interrupts,
        is_root,
        keep_to_cores,
        most_open_files,
        most_tasks,
        physical_memory,
        readable,
        require_unix,
        starting_worker,
    )
    from arena.process.system.unix.paths import PROGRAM_SUFFIXES, exists_as_spelt, path_flaw
    from arena.process.system.unix.pipes import READABLE, Poller, read, write
    from arena.process.system.unix.terminal import (
        THEN,
        expand_path,
        spell_cd,
        spell_export,
    )

__all__ = [
    "DETACHED",
    "KILLED",
    "KNOWS_WAITS",
    "MAY_SANDBOX",
    "MOST_WORKERS",
    "PROGRAM_SUFFIXES",
    "READABLE",
    "THEN",
    "Poller",
    "confinement",
    "exists_as_spelt",
    "expand_path",
    "find_program",
    "ignore_interrupts",
    "in_folder",
    "is_program",
    "is_root",
    "keep_to_cores",
    "launch",
    "lock",
    "locked_folder",
    "most_open_files",
    "most_tasks",
    "path_flaw",
    "peak_resident",
    "physical_memory",
    "quote",
    "read",
    "read_clocks",
    "readable",
    "require_unix",
    "spell_cd",
    "spell_export",
    "spell_status",
    "split_words",
    "starting_worker",
    "variable_name",
    "without_shell",
    "write",
]
