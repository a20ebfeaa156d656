"""In light cycles, the last one moving wins."""

from arena.games.light_cycles.rules import DIRECTIONS, LightCycles, Race

GAME = LightCycles
__all__ = ["DIRECTIONS", "LightCycles", "Race"]
