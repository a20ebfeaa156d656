"""This package copies, builds, isolates, starts, measures and ends the programs that play."""

from arena.common.errors import require_unix

require_unix()
