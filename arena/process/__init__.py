"""Staging, building, isolating, starting and ending bot processes."""

from arena.common.errors import require_unix

require_unix()
