"""A game draws pictures of its positions, and replays are made from them."""

from collections.abc import Iterable

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


class Drawing:
    """A drawing is a list of SVG shapes, each painted over those before it.

    The canvas is `width` by `height`, with its origin at the top left. Each method's keyword
    arguments are SVG attributes, with `_` for `-`: `fill="red", stroke_width=2`.
    """

    def __init__(self, width: float, height: float) -> None:
        self.width = width
        self.height = height
        self.shapes: list[str] = []  # The SVG text of each shape so far.

    def rect(self, x: float, y: float, width: float, height: float, **style: object) -> None:
        """Add a rectangle whose top left corner is at `x`, `y`."""
        self._add("rect", {"x": x, "y": y, "width": width, "height": height, **style})

    def circle(self, x: float, y: float, radius: float, **style: object) -> None:
        """Add a circle whose centre is at `x`, `y`."""
        self._add("circle", {"cx": x, "cy": y, "r": radius, **style})

    def line(self, points: Iterable[tuple[float, float]], **style: object) -> None:
        """Add a line through the `(x, y)` points. It needs a `stroke` colour to be seen."""
        path = " ".join(f"{x:g},{y:g}" for x, y in points)
        self._add("polyline", {"points": path, "fill": "none", **style})

    def text(self, x: float, y: float, text: str, **style: object) -> None:
        """Add `text`, centred on `x`, `y` unless `text_anchor` says otherwise."""
        self._add("text", {"x": x, "y": y, "text_anchor": "middle", "dy": ".35em", **style}, text)

    def _add(self, tag: str, attributes: dict[str, object], text: str = "") -> None:
        """Add one SVG element, with its attributes and its text escaped."""
        attribute_text = "".join(
            f' {key.replace("_", "-")}="{str(value).translate(_ESCAPES)}"'
            for key, value in attributes.items()
        )
        self.shapes.append(f"<{tag}{attribute_text}>{text.translate(_ESCAPES)}</{tag}>")
