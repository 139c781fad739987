"""One style for every figure: colour-blind safe, sized for a printed page."""

from pathlib import Path
from typing import Any

import seaborn as sns
from matplotlib.figure import Figure

from spikeflow.storage.atomic import whole_file

MARKERS = "osD^vPX*"
_COLOURS = [sns.color_palette("colorblind")[index] for index in (0, 3, 2, 4, 1, 9, 5, 7)]
_DPI, _MOST_PIXELS = 300, 9000

sns.set_theme(
    "paper",
    "ticks",
    _COLOURS,
    font="DejaVu Sans",
    rc={
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": "0.92",
        "axes.titlesize": 9,
        "axes.labelsize": 8.5,
        "xtick.labelsize": 8,
        "ytick.labelsize": 8,
        "legend.fontsize": 8,
        "figure.constrained_layout.w_pad": 0.08,
        "figure.titlesize": 9,
        "legend.frameon": False,
        "lines.markersize": 4,
        "figure.constrained_layout.use": True,
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    },
)


def palette(count: int) -> list[Any]:
    """Distinct colours, or a sequence from dark to light when there are too many for that."""
    return _COLOURS[:count] if count <= len(_COLOURS) else list(sns.color_palette("viridis", count))


def plain(text: str) -> str:
    """Users' text, shown as typed and not as mathematics."""
    return text.replace("$", r"\$")


def save(figure: Figure, stem: Path) -> None:
    """Write a PNG and a vector PDF. Neither holds a date, so equal figures are equal files."""
    dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
    with whole_file(f"{stem}.png") as file:
        figure.savefig(file, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
    figure.set_layout_engine("none")  # already laid out
    with whole_file(f"{stem}.pdf") as file:
        figure.savefig(file, format="pdf", metadata={"CreationDate": None})
