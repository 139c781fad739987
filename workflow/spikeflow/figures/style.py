"""One style for every figure, sized for a printed page."""

from pathlib import Path
from typing import Any

import seaborn as sns
from matplotlib.figure import Figure

from spikeflow.storage.atomic import whole_file

Look = dict[str, Any]  # keyword arguments of a line

FONT = "DejaVu Sans"
INK = "0.25"  # for what belongs to no one series
_DPI, _MOST_PIXELS = 300, 9000

sns.set_theme(
    "paper",
    "ticks",
    font=FONT,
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


def save(figure: Figure, stem: Path) -> None:
    """Write a PNG and a vector PDF. Neither holds a date, so equal figures are equal files."""
    dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
    with whole_file(f"{stem}.png") as file:
        figure.savefig(file, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
    figure.set_layout_engine("none")  # already laid out
    with whole_file(f"{stem}.pdf") as file:
        figure.savefig(file, format="pdf", metadata={"CreationDate": None})
