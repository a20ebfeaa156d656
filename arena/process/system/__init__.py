"""This is the one interface to all that differs between Windows and the systems like Unix.

`unix/` and `windows/` have modules of the same names. No code outside `process/` asks which of them
is in use. Their `stubs` are reached through `handover`, since few commands need to load those.
"""

import sys

if sys.platform == "win32":
    from arena.process.system.windows import (
        children,
        commands,
        locks,
        measuring,
        own_process,
        paths,
        pipes,
        terminal,
    )
    from arena.process.system.windows import confinement as confinement
else:
    from arena.process.system.unix import (
        children,
        commands,
        locks,
        measuring,
        own_process,
        paths,
        pipes,
        terminal,
    )
    from arena.process.system.unix import confinement as confinement

# These start a child, and say how it ended.
launch = children.launch
spell_status = children.spell_status
KILLED = children.KILLED

# These talk to a child without blocking.
read = pipes.read
write = pipes.write
Poller = pipes.Poller
READABLE = pipes.READABLE

# These measure a child.
peak_resident = measuring.peak_resident
read_clocks = measuring.read_clocks
KNOWS_WAITS = measuring.KNOWS_WAITS

# These read commands, and find their programs.
split_words = commands.split_words
quote = commands.quote
without_shell = commands.without_shell
in_folder = commands.in_folder
find_program = commands.find_program
is_program = commands.is_program
variable_name = commands.variable_name
MAY_SANDBOX = commands.MAY_SANDBOX

# These judge the names of files.
path_flaw = paths.path_flaw
exists_as_spelt = paths.exists_as_spelt
PROGRAM_SUFFIXES = paths.PROGRAM_SUFFIXES

# These keep other runs away from a file or a folder.
lock = locks.lock
locked_folder = locks.locked_folder

# These read and spell what the user types.
expand_path = terminal.expand_path
spell_cd = terminal.spell_cd
spell_export = terminal.spell_export
THEN = terminal.THEN

# These say what arena's own processes may have.
require_unix = own_process.require_unix
is_root = own_process.is_root
physical_memory = own_process.physical_memory
most_tasks = own_process.most_tasks
most_open_files = own_process.most_open_files
MOST_WORKERS = own_process.MOST_WORKERS

# These set up arena's own processes, and wait for them.
keep_to_cores = own_process.keep_to_cores
starting_worker = own_process.starting_worker
ignore_interrupts = own_process.ignore_interrupts
readable = own_process.readable
DETACHED = own_process.DETACHED
