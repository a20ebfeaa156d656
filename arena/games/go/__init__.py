"""Go is played with area scoring."""

from arena.games.go.rules import Go, GoState

GAME = Go
__all__ = ["Go", "GoState"]
