"""A game's options are its house rules, which a league chooses with `rules`."""

from typing import Any, NamedTuple

from arena.common.text import parse_switch, parse_whole, slug, unknown
from arena.protocol import spell


class Option(NamedTuple):
    """An option is one house rule of a game, as in `Option(8, "squares a side", low=3, high=19)`.

    Attributes:
        default: The value where a league gives none. It also fixes the option's type. None stands
            for a whole number that the game works out from its other options.
        help: A few words about the option, which `arena games` shows.
        low: The least that a number may be.
        high: The most that a number may be.
        choices: The only values that a text option may have. If there are none, any text will do.
    """

    default: bool | int | float | str | None
    help: str = ""
    low: int | None = None
    high: int | None = None
    choices: tuple[str, ...] = ()

    def parse(self, value: object) -> Any:
        """Return `value`, which may be text, as this option's type.

        This raises ValueError, with the cause, for a value that the option does not allow.
        """
        text = spell(value)
        if isinstance(self.default, bool):
            return parse_switch(text)
        if self.default is None or isinstance(self.default, int):
            return parse_whole(text, self.low, self.high)
        if isinstance(self.default, float):
            return self._parse_decimal(text)
        for choice in self.choices:
            if slug(choice) == slug(text):
                return choice
        if self.choices:
            raise ValueError(unknown("value", text, self.choices))
        return text

    def _parse_decimal(self, text: str) -> float:
        """Read a number within the bounds. The comparisons are written so that `nan` fails them."""
        try:
            number = float(text)
        except ValueError:
            raise ValueError(f"expected a number, not {text!r}") from None
        if self.low is not None and not number >= self.low:
            raise ValueError(f"must be at least {self.low}, not {text}")
        if self.high is not None and not number <= self.high:
            raise ValueError(f"must be at most {self.high}, not {text}")
        return number
