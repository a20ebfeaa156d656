"""Pictures of positions, from which replays are made."""

from collections.abc import Iterable

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


class Drawing:
    """SVG shapes, painted in order on a canvas whose origin is at the top left.

    Keyword arguments are SVG attributes, with `_` for `-`: `fill="red", stroke_width=2`.
    """

    def __init__(self, width: float, height: float) -> None:
        self.width = width
        self.height = height
        self.shapes: list[str] = []

    def rect(self, x: float, y: float, width: float, height: float, **style: object) -> None:
        self._add("rect", {"x": x, "y": y, "width": width, "height": height, **style})

    def circle(self, x: float, y: float, radius: float, **style: object) -> None:
        self._add("circle", {"cx": x, "cy": y, "r": radius, **style})

    def line(self, points: Iterable[tuple[float, float]], **style: object) -> None:
        path = " ".join(f"{x:g},{y:g}" for x, y in points)
        self._add("polyline", {"points": path, "fill": "none", **style})

    def text(self, x: float, y: float, text: str, **style: object) -> None:
        """Write `text`, centred on the point unless `text_anchor` says otherwise."""
        self._add("text", {"x": x, "y": y, "text_anchor": "middle", "dy": ".35em", **style}, text)

    def _add(self, tag: str, attributes: dict[str, object], text: str = "") -> None:
        spelt = "".join(
            f' {key.replace("_", "-")}="{str(value).translate(_ESCAPES)}"'
            for key, value in attributes.items()
        )
        self.shapes.append(f"<{tag}{spelt}>{text.translate(_ESCAPES)}</{tag}>")
