"""Scales and ticks that leave out nothing that was drawn."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from spikeflow.figures.grid import panel_width
from spikeflow.figures.key import Key
from spikeflow.figures.lettering import drawable, write
from spikeflow.figures.panel import Panel

_MOST_TICKS, _MOST_DECADES = 6, 8
_MOST_NAMES, _LONGEST_NAME, _LETTERS_PER_INCH, _LABEL_INCHES = 14, 28, 13, 2.6
_MOST_SLANTED, _LONGEST_SLANTED = 8, 14  # more or longer names stand upright


def set_scales(sharing: Sequence[Axes], panel: Panel, key: Key) -> None:
    """Finish a set of axes that share their scales."""
    for axes in sharing:
        write(axes.xaxis.label, panel.x_label, _LABEL_INCHES)
        write(axes.yaxis.label, panel.y_label, _LABEL_INCHES)
        if not np.isfinite(axes.dataLim.intervaly).all():
            axes.text(0.5, 0.5, "no values", ha="center", color="0.4", transform=axes.transAxes)
    first = sharing[0]
    for index, (name, axis) in enumerate((("x", first.xaxis), ("y", first.yaxis))):
        ends = np.array([axes.dataLim.get_points()[:, index] for axes in sharing])
        low, high = ends[:, 0].min(), ends[:, 1].max()
        least_positive = min(np.asarray(axes.dataLim.minpos)[index] for axes in sharing)
        if name == "x" and panel.ticks:
            for axes in sharing:
                label_places(
                    axes.xaxis, panel.ticks, _MOST_TICKS + 2 if panel.joined else _MOST_NAMES
                )
            if not panel.joined and len(panel.ticks) > _MOST_NAMES:
                key.notes.append(f"Only some of the {len(panel.ticks):,} names are written.")
            first.set_xlim(-0.5, len(panel.ticks) - 0.5)
        elif low > high:
            axis.set_major_locator(NullLocator())
        elif low == high and name not in panel.whole:  # other ticks could be impossible values
            axis.set_ticks([low], [_short(float(f"{low:.4g}"))])
        elif name in panel.log and low > 0:
            first.set(**{f"{name}scale": "log"})
            log_ticks(axis)
        elif name in panel.log and high > 10 * least_positive:
            _log_with_zero(first, name, low, high, least_positive)
            key.notes.append("A logarithmic axis that shows 0 is linear next to it.")
        elif name in panel.whole:
            if high - low < 1:  # make room for a whole number
                first.set(**{f"{name}lim": (low - 0.9, high + 0.9)})
            axis.set_major_locator(
                MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
            )
            axis.set_major_formatter(FuncFormatter(_short))


def log_ticks(axis: Axis) -> None:
    """Enough plain labels, however few decades there are."""
    low, high = axis.get_view_interval()
    if high < 8 * low:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    elif high < 300 * low:  # powers of ten alone would leave few labels
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 40 * low else (1, 3)))
    else:
        axis.set_minor_locator(NullLocator())
        return
    axis.set_major_formatter(FuncFormatter(_short))
    axis.set_minor_formatter(NullFormatter())


def _log_with_zero(axes: Axes, name: str, low: float, high: float, least_positive: float) -> None:
    """Logarithmic in both directions from a linear stretch around 0."""
    least, most = np.floor(np.log10([least_positive, max(high, -low)]))
    least = max(least, most - _MOST_DECADES)  # or rounding errors would fill the axis
    step = np.ceil((most - least + 1) / (_MOST_TICKS if low == 0 else _MOST_TICKS / 2))
    powers = 10 ** np.arange(least, most + 1, step)
    getattr(axes, f"set_{name}scale")("symlog", linthresh=powers[0], linscale=0.7 * step)
    axis = getattr(axes, f"{name}axis")
    axis.set_ticks([tick for tick in (*-powers, 0, *powers) if low <= tick <= high])
    axis.set_minor_locator(NullLocator())
    axes.autoscale(axis=name)  # type: ignore[arg-type]


def label_evenly(axes: Axes, labels: Sequence[str]) -> None:
    """Name the places 0, 1, 2, ... along x, or some of them."""
    label_places(axes.xaxis, labels, _MOST_TICKS + 1)


def label_places(axis: Axis, names: Sequence[str], most: int) -> None:
    """Name the places 0, 1, 2, ..., or every so many of them, and the last."""
    step = math.ceil(len(names) / most)
    places = list(range(0, len(names), step))
    if len(names) - 1 - places[-1] < 0.75 * step:
        places.pop()
    places.append(len(names) - 1)
    shown = [abridged(names[place]) for place in places]
    axis.set_ticks(places, [drawable(name) for name in shown])
    between_ticks = max((len(one + other) / 2 for one, other in pairwise(shown)), default=0)
    room = _LETTERS_PER_INCH * panel_width(axis.axes) / len(places)
    is_crowded = isinstance(axis, XAxis) and between_ticks > room
    for tick, name in zip(axis.get_major_ticks(), shown, strict=True):
        write(tick.label1, name, inches=100)  # on one line
        if is_crowded and (len(places) > _MOST_SLANTED or max(map(len, shown)) > _LONGEST_SLANTED):
            tick.label1.set(rotation=90)
        elif is_crowded:
            tick.label1.set(rotation=45, ha="right", rotation_mode="anchor")


def room_for_names(names: Sequence[str]) -> float:
    """The inches that turned names take below an axis, beyond those that numbers would."""
    longest = max((len(drawable(abridged(name))) for name in names), default=0)
    return max(0.8 * longest / _LETTERS_PER_INCH - 0.3, 0)


def abridged(name: str, longest: int = _LONGEST_NAME) -> str:
    """A long name loses its middle, since atlases tell regions apart at both ends."""
    half = longest // 2
    return name if len(name) <= longest else f"{name[: half - 1]}…{name[-half:]}"


def _short(value: float, _: object = None) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}".replace("-", "−")
