"""The options of a game: its house rules."""

from typing import Any, NamedTuple

from arena.common.text import parse_switch, parse_whole, slug, unknown
from arena.protocol import spell


class Option(NamedTuple):
    """One option. It has the type of its default; a default of None stands for a whole
    number that the game works out from its other options."""

    default: bool | int | float | str | None
    help: str = ""
    low: int | None = None
    high: int | None = None
    choices: tuple[str, ...] = ()

    def parse(self, value: object) -> Any:
        """`value`, or the text of one, as this option's type. Raises ValueError with the cause."""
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
        try:
            number = float(text)
        except ValueError:
            raise ValueError(f"expected a number, not {text!r}") from None
        if self.low is not None and not number >= self.low:
            raise ValueError(f"must be at least {self.low}, not {text}")
        if self.high is not None and not number <= self.high:
            raise ValueError(f"must be at most {self.high}, not {text}")
        return number
