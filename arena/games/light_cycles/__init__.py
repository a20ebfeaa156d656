"""Light cycles: be the last one moving."""

from arena.games.light_cycles.rules import DIRECTIONS, LightCycles, Race

GAME = LightCycles
__all__ = ["DIRECTIONS", "LightCycles", "Race"]
