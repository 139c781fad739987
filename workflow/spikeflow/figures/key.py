"""What a figure says below its panels. Entries are added by the code that draws them, so that it
explains all that is drawn and nothing else."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from spikeflow.basics.amounts import as_count
from spikeflow.figures.lettering import drawable, write
from spikeflow.figures.style import INK, Look

_MARGIN = 0.06  # inches


@dataclass
class Key:
    """Legends of the series and of the marks, then notes."""

    series: dict[str, Look] = field(default_factory=dict)
    marks: dict[str, Look] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _undefined: dict[str, set[int]] = field(default_factory=dict)
    _averaged: dict[str, set[int]] = field(default_factory=dict)

    def averaged(self, what: str, counts: Iterable[int]) -> None:
        """Record over how many replicates something was taken, as in "Cells are means"."""
        self._averaged.setdefault(what, set()).update(counts)

    def undefined(self, measure: str, graphs: Iterable[int]) -> None:
        """Record the graphs in which a measure lacks a value."""
        self._undefined.setdefault(measure, set()).update(graphs)

    def add_to(self, figure: Figure) -> None:
        """Make the figure taller by as much as the key needs."""
        width, height = figure.get_size_inches()
        parts: list[Text | Legend] = []
        if text := self._text():
            parts.append(write(figure.text(0, 0, "", size=7, color=INK, va="bottom"), text, width))
        parts += [_legend(figure, entries) for entries in (self.marks, self.series) if entries]
        bottoms = [_MARGIN]
        for part in parts:
            bottoms.append(bottoms[-1] + part.get_window_extent().height / figure.dpi + _MARGIN)
        total = height + bottoms[-1]
        figure.set_size_inches(width, total)
        for part, bottom in zip(parts, bottoms, strict=False):
            if isinstance(part, Text):
                part.set(position=(0.5, bottom / total), ha="center")
            else:
                part.set_bbox_to_anchor((0.5, bottom / total))
        panels = (0, bottoms[-1] / total, 1, height / total)
        figure.set_layout_engine(ConstrainedLayoutEngine(rect=panels))

    def _text(self) -> str:
        notes = list(dict.fromkeys(filter(None, self.notes)))
        for what, sizes in self._averaged.items():
            notes.append(f"{what} over {'up to ' * (len(sizes) > 1)}{max(sizes):,} replicates.")
        if counts := [
            f"{measure} in {as_count(len(graphs), 'graph')}"
            for measure, graphs in self._undefined.items()
            if graphs
        ]:
            notes.append(f"Undefined values are left out: {'; '.join(counts)}.")
        return " ".join(notes)


def _legend(figure: Figure, entries: dict[str, Look]) -> Legend:
    """In as many columns as fit."""
    width = figure.get_figwidth()
    longest = max(len(drawable(label)) for label in entries)
    points = FontProperties(size=rcParams["legend.fontsize"]).get_size()
    inches = (0.6 + 0.066 * longest) * points / 8  # of one entry
    rows = math.ceil(len(entries) / max(int(width / inches), 1))
    handles: list[Artist] = [Line2D([], [], **look) for look in entries.values()]
    # Labels are set afterwards, since some Matplotlibs hide one that starts with an underscore.
    legend = figure.legend(
        handles,
        ["label"] * len(entries),
        loc="lower center",
        ncols=math.ceil(len(entries) / rows),
        borderaxespad=0,
        borderpad=0.1,
    )
    for text, label in zip(legend.get_texts(), entries, strict=True):
        write(text, label, 0.85 * width - 0.6)
    return legend
