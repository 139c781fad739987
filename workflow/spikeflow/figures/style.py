"""One style for every figure, sized for a printed page, with a user's settings laid over it.

It holds only inside `styled`, so a program that asks for a figure keeps its own settings.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any
from weakref import WeakSet

import matplotlib as mpl
import matplotlib.style
import numpy as np
import seaborn as sns
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.text import Text

from spikeflow.storage.atomic import whole_file

Look = dict[str, Any]  # keyword arguments of a line
Settings = Mapping[str, Any]  # of Matplotlib

FONT = "DejaVu Sans"
INK = "0.25"  # for what belongs to no one series
_DPI, _MOST_PIXELS = 300, 9000
# In points. All are scaled with a user's `font.size`, unless the user sets them too.
_TEXT_SIZES = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.labelsize": 8.5,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "figure.titlesize": 9,
}
# Figures give many lines a width of their own, so a user's values scale all, once they are drawn.
_STROKES = {"lines.linewidth": 1.2, "lines.markersize": 4}
_OURS = {
    **sns.plotting_context("paper"),
    **sns.axes_style("ticks"),
    "font.sans-serif": [FONT],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "0.92",
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "spikeflow",  # or else the names of an SVG's parts are random
}
# No file holds a date, so equal figures are equal files. The first to be saved is laid out.
_FORMATS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}
_current: Any = mpl.rcParams  # whose type allows only keys that are spelled out
_resized: WeakSet[Text] = WeakSet()


class StyledFigure(Figure):
    """Matplotlib reads some settings only when it renders, so this figure carries its own."""

    settings: Settings

    def draw(self, renderer: Any) -> None:
        with styled(self.settings):
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with styled(self.settings):
            if not self.settings.keys() & {"savefig.dpi", "figure.dpi"}:
                options.setdefault("dpi", min(_DPI, _MOST_PIXELS / max(self.get_size_inches())))
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """For a notebook."""
        self.savefig(file := BytesIO(), format="png", dpi=130)
        return file.getvalue()


@contextmanager
def styled(settings: Settings) -> Iterator[None]:
    """Draw in our style, with a user's settings over it."""
    own = _checked(settings)
    scale = own.get("font.size", _TEXT_SIZES["font.size"]) / _TEXT_SIZES["font.size"]
    sizes = {key: size * scale for key, size in _TEXT_SIZES.items()}
    with matplotlib.style.context(["default", _OURS, sizes, own, _STROKES]):
        # Ours comes last, for the letters that the user's fonts lack.
        installed = filter(None, map(_installed, mpl.rcParams["font.family"]))
        mpl.rcParams["font.family"] = list(dict.fromkeys([*installed, FONT]))
        yield


def absent_font(settings: Settings) -> str | None:
    """What to tell a user whose first choice of font is not on this machine."""
    with matplotlib.style.context(["default", _OURS, dict(settings)]):
        family = mpl.rcParams["font.family"][0]
        if _installed(family):
            return None
        wanted = _current.get(f"font.{family}", [family])[0]
    with styled(settings):
        used = mpl.rcParams["font.family"][0]
    return f"figure_style: the font {wanted} is not installed here, so {used} is used."


def resize(text: Text) -> None:
    """If a figure gave the text a size of its own, scale that with the style's `font.size`."""
    of_style = {FontProperties(size=_current[key]).get_size() for key in _TEXT_SIZES}
    if text not in _resized and (size := float(text.get_fontsize())) not in of_style:
        text.set_fontsize(size * mpl.rcParams["font.size"] / _TEXT_SIZES["font.size"])
        _resized.add(text)


def finished(figure: Figure, settings: Settings) -> Figure:
    """Call it inside `styled`, on a figure that was drawn there."""
    own = _checked(settings)
    if "font.size" in own:
        for text in figure.findobj(Text):
            resize(text)
    if own.keys() & _STROKES.keys():
        _scale_strokes(figure, *(own.get(key, ours) / ours for key, ours in _STROKES.items()))
    figure.__class__ = StyledFigure
    vars(figure)["settings"] = dict(settings)
    return figure


def save(figure: Figure, stem: Path, formats: Iterable[str] = ("png", "pdf")) -> list[Path]:
    """Write the figure in these formats, and return the files."""
    files = []
    for ending in sorted(formats, key=list(_FORMATS).index):
        files.append(Path(f"{stem}.{ending}"))
        with whole_file(files[-1]) as file:
            figure.savefig(file, format=ending, **_FORMATS[ending])
        figure.set_layout_engine("none")  # already laid out
    return files


def _checked(settings: Settings) -> dict[str, Any]:
    """With numbers and lists in place of their text."""
    return {str(key): value for key, value in mpl.RcParams(settings).items()}


def _installed(family: str) -> str | None:
    """The font that a name, or a kind such as serif, stands for here."""
    try:
        file = findfont(FontProperties(family=[family]), fallback_to_default=False)
    except ValueError:
        return None
    return str(get_font(file).family_name)


def _scale_strokes(figure: Figure, width: float, marker: float) -> None:
    """Of the data and their legends. Axes, ticks and grids have settings of their own."""
    drawn = [each for axes in figure.axes for each in (*axes.lines, *axes.collections)]
    for artist in (*drawn, *(each for legend in figure.legends for each in legend.legend_handles)):
        if isinstance(artist, Line2D):
            artist.set_linewidth(artist.get_linewidth() * width)
            artist.set_markersize(artist.get_markersize() * marker)
        elif isinstance(artist, Collection):
            artist.set_linewidth(np.multiply(artist.get_linewidth(), width).tolist())
