"""The plots, as SVG that follows the reader's light or dark theme."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import offset_copy

from arena.common.text import one_line
from arena.records.tuning import Tuning
from arena.report.charts import Chart, RatingChart, SettlingChart, TokenChart
from arena.report.labels import FONT_SIZE, Point, label_offsets
from arena.stats.rounds import Floats

_WIDTH = 5.4  # Inches. Narrow, so that the text is still legible on a phone.
_DOTS_PER_INCH = 72  # An SVG file measures in points.
_PADDING = 4  # Points.
# Each colour in the light theme, and what replaces it in the dark one.
_THEME = {"#1d2430": "#e4e8ee", "#d9dee6": "#39424f", "#1f63c6": "#7ab0ff", "#a9b1bd": "#636e7e"}
_INK, _GRID, _ACCENT, _MUTED = _THEME
_LINES = (_ACCENT, "#d9730d", "#1a9a6c", "#c8509b", "#8a6fdf", "#a08a12", "#1b9db5", "#dc4c45")
_VAGUE = 4  # A rating is vague if its bar is so many times as long as the usual one.
_TOKEN_AXES = (320, 250)  # About the width and the height of the axes of that plot, in points.
_NONE_STRIP = 0.2  # The share of that width for the bots that counted no tokens.
_DASHES = ("-", "--", "-.", ":")
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "text.parse_math": False,  # A bot may be called $x$.
    "font.size": 11,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # No plot has a title, and finding a place for one is slow.
    "axes.edgecolor": _GRID,
    "grid.color": _GRID,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "axes.spines.left"), False),
    **dict.fromkeys(("xtick.major.size", "xtick.minor.size", "ytick.major.size"), 0),
}


def _fit(axes: Axes, figure: Figure) -> None:
    """Make the axes as large as their labels, and any legend below them, allow.

    Matplotlib's own layouts measure everything several times, which takes longer than drawing.
    """
    width, height = figure.bbox.size
    renderer = RendererSVG(width, height, io.StringIO())  # type: ignore[no-untyped-call]
    inner = axes.bbox
    outer = axes.get_tightbbox(renderer, bbox_extra_artists=list(axes.texts)) or inner
    legend_top = max((box.get_window_extent(renderer).y1 for box in figure.legends), default=0)
    left = (inner.x0 - outer.x0 + _PADDING) / width
    right = (outer.x1 - inner.x1 + _PADDING) / width
    bottom = (inner.y0 - outer.y0 + _PADDING + legend_top) / height
    top = (outer.y1 - inner.y1 + _PADDING) / height
    # A label of very wide letters is cut off, or it could leave the axes no room at all.
    figure.subplots_adjust(
        left=min(left, 0.65), right=1 - min(right, 0.3), bottom=bottom, top=1 - top
    )


@contextmanager
def _plot(height: float, svg: io.StringIO) -> Iterator[Axes]:
    """Give axes in the report's style to draw on, and then save the figure into `svg`."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((_WIDTH, height), dpi=_DOTS_PER_INCH)
        axes = figure.subplots()
        yield axes
        _fit(axes, figure)
        figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})


def _themed(svg: io.StringIO) -> str:
    """Return a saved figure with its colours as CSS variables, which a dark theme replaces."""
    text = svg.getvalue()
    for number, colour in enumerate(_THEME):
        text = re.sub(f"(fill|stroke): {colour}", rf"\1: var(--c{number})", text)
    light, dark = (
        ";".join(f"--c{number}:{colour}" for number, colour in enumerate(colours))
        for colours in (_THEME, _THEME.values())
    )
    style = f"svg{{{light}}}@media(prefers-color-scheme:dark){{svg{{{dark}}}}}"
    style += "text{font-family:system-ui,sans-serif!important}"
    text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], flags=re.DOTALL)
    # These ids are hashes of how NumPy prints a number, which differs between installations.
    for number, id in enumerate(re.findall(r'<clipPath id="(\w+)"', text)):
        text = re.sub(rf'(<clipPath id="|clip-path="url\(#){id}', rf"\1clip{number}", text)
    return text.replace("</style>", f"{style}</style>", 1)


def _label(name: str) -> str:
    """Return a name short enough for a plot. Names often differ at the end, so the middle goes."""
    text = one_line(name)
    return text if len(text) <= 20 else f"{text[:11]}…{text[-8:]}"


def draw(chart: Chart) -> str:
    """Return a chart's plot."""
    if isinstance(chart, TokenChart):
        return _token_plot(chart)
    return _rating_plot(chart) if isinstance(chart, RatingChart) else _settling_plot(chart)


def _rating_plot(chart: RatingChart) -> str:
    """Plot each bot's rating with a bar for comparing it."""
    names, ratings, margins = chart.names, chart.ratings, chart.margins
    low, high, places = ratings - margins, ratings + margins, np.arange(len(names))
    row_height = 0.36 if len(names) < 12 else 0.24
    with _plot(0.8 + len(names) * row_height, svg := io.StringIO()) as axes:
        axes.hlines(places, low, high, color=_ACCENT, linewidth=2.5, capstyle="butt")
        for place in chart.breaks:
            axes.axhline(place + 0.5, color=_INK, linewidth=0.9, linestyle=(0, (4, 3)))
        beside = offset_copy(axes.get_yaxis_transform(), x=_PADDING, units="dots")
        for place, text in enumerate(chart.figures):
            axes.text(1, place, text, transform=beside, verticalalignment="center_baseline")
        axes.plot(ratings, places, "o", color=_INK, markersize=4.5)
        _leave_out_outliers(axes, ratings, margins)
        axes.set_yticks(places, list(map(_label, names)))
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.set_xlabel(chart.axis_label)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=chart.has_whole_ticks))
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.tick_params(labeltop=len(names) > 20)
        axes.grid(linewidth=0.7)
    return _themed(svg)


def _leave_out_outliers(axes: Axes, ratings: Floats, margins: Floats) -> None:
    """Fit the scale to the well-measured bots, and point to each rating that is then off it.

    A bot that always loses has a vague rating far below the rest, and would squeeze them together.
    """
    is_precise = margins <= _VAGUE * np.median(margins)
    if is_precise.all() or is_precise.sum() < 2 or not margins[is_precise].any():
        return
    low, high = (ratings - margins)[is_precise].min(), (ratings + margins)[is_precise].max()
    low, high = low - (high - low) / 8, high + (high - low) / 8
    axes.set_xlim(low, high)
    for place in np.flatnonzero((ratings < low) | (ratings > high)).tolist():
        is_below = ratings[place] < low
        is_bar_in_view = low - margins[place] < ratings[place] < high + margins[place]
        axes.text(
            low if is_below else high,
            place,
            " ← off the scale" if is_below else "off the scale → ",
            horizontalalignment="left" if is_below else "right",
            verticalalignment="bottom" if is_bar_in_view else "center",
            fontsize=9,
        )


def _settling_plot(chart: SettlingChart) -> str:
    """Plot the ratings against the games counted."""
    games, ratings, places = chart.games, chart.ratings, range(len(chart.names))
    leaders, rest = places[: len(_LINES)], places[len(_LINES) :]
    entries = len(leaders) + bool(rest)
    with _plot(3.3 + 0.25 * -(-entries // 2), svg := io.StringIO()) as axes:
        others = axes.plot(games, ratings[:, rest], color=_MUTED, linewidth=0.7) if rest else []
        lines = [
            axes.plot(games, ratings[:, bot], _DASHES[bot % 4], color=_LINES[bot], linewidth=2)[0]
            for bot in leaders
        ]
        labels = [f"{chart.ranks[bot]}. {_label(chart.names[bot])}" for bot in leaders]
        if rest:
            labels.append(f"the other {len(rest)}")
        if games[-1] > 10 * games[0]:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(
                LogLocator(subs=(1, 3) if games[-1] < 1000 * games[0] else (1,))
            )
            axes.xaxis.set_minor_formatter(NullFormatter())
        else:
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: f"{count:,.0f}"))
        axes.set(xlabel="Games counted", ylabel=chart.axis_label)
        axes.grid(linewidth=0.7)
        handles = [*lines, *others[:1]]
        axes.figure.legend(handles, labels, loc="lower center", ncols=2, frameon=False)
    return _themed(svg)


def _token_plot(chart: TokenChart) -> str:
    """Plot each bot's rating and its interval against its tokens, with its name beside it."""
    tokens, (ratings, low, high) = np.array(chart.tokens, float), chart.ratings.T
    has_tokens = tokens > 0
    with _plot(4.1, svg := io.StringIO()) as axes:
        places = _lay_out_tokens(axes, tokens)
        axes.vlines(places, low, high, color=np.where(has_tokens, _ACCENT, _MUTED), linewidth=2)
        for chosen, face in ((has_tokens, _INK), (~has_tokens, "none")):
            axes.plot(places[chosen], ratings[chosen], "o", color=_INK, markerfacecolor=face)
        axes.margins(y=0.08)
        axes.set_ylabel(chart.axis_label)
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.grid(linewidth=0.7)
        (width, height), (bottom, top) = _TOKEN_AXES, axes.get_ylim()
        heights = (chart.ratings - bottom) / (top - bottom) * height
        names = list(map(_label, chart.names))
        points = list(map(Point, names, places * width, *heights.T))
        steps = label_offsets(points, width, height)
        for name, place, rating, (right, up) in zip(names, places, ratings, steps, strict=True):
            line = {"arrowstyle": "-", "color": _MUTED, "relpos": (right < 0, 0.5), "shrinkA": 0}
            axes.annotate(
                name,
                (place, rating),
                (right, up),
                textcoords="offset points",
                horizontalalignment="left" if right > 0 else "right",
                verticalalignment="center",
                fontsize=FONT_SIZE,
                arrowprops=line if up else None,
            )
    return _themed(svg)


def _lay_out_tokens(axes: Axes, tokens: Floats) -> Floats:
    """Draw the axis of tokens, and return each bot's place on it, from 0 to 1.

    Bots that counted none stand in a strip of their own, since they have no place on the scale.
    """
    has_tokens = tokens > 0
    least, most = tokens[has_tokens].min(), tokens.max()
    is_log = most / 20 > least
    if is_log:
        ends = np.array([least / 1.5, most * 1.5])
        ticks = LogLocator(subs=(1, 3) if most / 100 < least else (1,), numticks=5).tick_values(
            *ends
        )
    else:
        ends = np.array([0, most * 1.15])
        ticks = MaxNLocator(4, steps=(1, 2, 5, 10)).tick_values(*ends)
    ticks = [tick for tick in ticks if ends[0] <= tick <= ends[1]]
    scale = np.log if is_log else np.asarray
    span = (0 if has_tokens.all() else _NONE_STRIP + 0.06, 1)
    places: Floats = np.interp(scale(np.maximum(tokens, least)), scale(ends), span)
    marks = dict(
        zip(
            np.interp(scale(ticks), scale(ends), span),
            map(EngFormatter(sep=""), ticks),
            strict=True,
        )
    )
    if not has_tokens.all():
        places[~has_tokens] = np.linspace(0, _NONE_STRIP, (~has_tokens).sum() + 2)[1:-1]
        axes.axvspan(0, _NONE_STRIP, color=_GRID, alpha=0.4, linewidth=0)
        marks[_NONE_STRIP / 2] = "none"
    axes.set_xticks(list(marks), list(marks.values()))
    axes.set(xlim=(0, 1), xlabel="Tokens a game" + (" (log scale)" if is_log else ""))
    return places


def path_plot(tuning: Tuning, axis: int) -> str:
    """Plot the best value of one tuned parameter over the games, with the values tried."""
    parameter = tuning.parameters[axis]
    with _plot(2.6, svg := io.StringIO()) as axes:
        for has_failed, mark, colour in ((False, ".", _MUTED), (True, "x", _LINES[-1])):
            tried = [
                (at, values[axis]) for at, values, failed in tuning.tried if failed == has_failed
            ]
            axes.plot(*np.reshape(tried, (-1, 2)).T, mark, color=colour, markersize=5)
        path = [(games, values[axis]) for games, values in tuning.path]
        axes.plot(*zip(*path, strict=True), "o-", color=_ACCENT, linewidth=2, markersize=4)
        room = (parameter.high - parameter.low) / 25
        axes.set(xlabel="Games", ylim=(parameter.low - room, parameter.high + room))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: f"{count:,.0f}"))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=parameter.is_whole))
        axes.grid(linewidth=0.7)
    return _themed(svg)
