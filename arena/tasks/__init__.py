"""One module for each thing that a user does, and what they share."""

from arena.errors import require_unix

require_unix()
