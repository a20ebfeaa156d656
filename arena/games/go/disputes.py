"""A dispute arises when a game of Go ends and the players do not name the same dead stones."""

from typing import NamedTuple, Self

_MARK = "disputed"
_NO_LIST = "?"


class Dispute(NamedTuple):
    """A dispute holds what each seat said. The game is scored with every stone alive."""

    # The stones that each seat called dead, or None for a seat that gave no usable list.
    claims: tuple[tuple[str, ...] | None, ...]
    is_decisive: bool  # True if the result would differ without the stones of one of the lists.

    def to_setup(self) -> str:
        """Return the text that is stored as the game's setup, such as `disputed/a1,b2/?/1`."""
        lists = (_NO_LIST if claim is None else ",".join(claim) for claim in self.claims)
        return "/".join([_MARK, *lists, str(int(self.is_decisive))])

    @classmethod
    def from_setup(cls, setup: str) -> Self | None:
        """Return the dispute that a stored setup records, if it records one."""
        if not setup.startswith(_MARK):
            return None
        _, *lists, decisive = setup.split("/")
        claims = (
            None if names == _NO_LIST else tuple(filter(None, names.split(","))) for names in lists
        )
        return cls(claims=tuple(claims), is_decisive=decisive == "1")
