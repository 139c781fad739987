"""Every figure of a study by its name, drawn from its tables. The workflow draws from here too."""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.basics.errors import InputError
from spikeflow.figures.analyses import analysis_figure
from spikeflow.figures.comparison import comparison_figure
from spikeflow.figures.fit_distributions import distributions as fit_distributions
from spikeflow.figures.fit_landscapes import landscapes
from spikeflow.figures.fit_models import models
from spikeflow.figures.large_tables import group_means, rows_to_draw
from spikeflow.figures.overview import overview
from spikeflow.figures.paths import (
    average_path_length,
    diameter,
    distributions,
    semi_log_distribution,
)
from spikeflow.figures.scaling import scaling
from spikeflow.figures.style import absent_font, finished, styled
from spikeflow.figures.subgraph import subgraph
from spikeflow.storage.parquet import read


class _Drawing(NamedTuple):
    """The tables that a figure needs, and what makes it, or its pages, of them."""

    tables: tuple[str, ...]
    draw: Callable[..., Figure | Iterator[Figure]]


class Study:
    """The folder that has tables/, and what its study.json says."""

    def __init__(self, home: Path, description: dict[str, Any]) -> None:
        self.home, self._config = home, description["config"]
        self.settings = description.get("style", {})
        self._tables: dict[str, pd.DataFrame] = {}
        self._drawings = {
            "fig1_subgraph": _Drawing(("runs",), self._subgraph),
            "fig2_path_lengths": _Drawing(("path_lengths", "runs"), distributions),
            "fig3_path_lengths_log": _Drawing(("path_lengths", "runs"), semi_log_distribution),
            "fig4_average_path_length": _Drawing(("runs",), average_path_length),
            "fig5_diameter": _Drawing(("runs",), diameter),
            "overview": _Drawing(("runs",), overview),
        }
        has_runs = self._config["generate"] or self._config["networks"]
        self._empty = set() if has_runs else set(self._drawings)
        self._drawings |= {
            "fig6_dynamics_scaling": _Drawing(
                ("scaling",), partial(scaling, stage="dynamics", unit="iterations")
            ),
            "fig7_paths_scaling": _Drawing(
                ("scaling",), partial(scaling, stage="paths", unit="paths")
            ),
            "comparison": _Drawing(("comparison", "runs"), comparison_figure),
            "fit_models": _Drawing(("fit_best",), models),
            "fit_landscapes": _Drawing(("fit_best",), self._landscapes),
            "fit_distributions": _Drawing(("fit_distributions",), fit_distributions),
        }
        for name in (*self._config["analyses"], *self._config.get("measures", ())):
            if self._file(name).exists():
                self._drawings[name] = _Drawing(("runs",), partial(self._analysis, name))

    def names(self) -> list[str]:
        """Of the figures whose tables are there, each followed by any further pages."""
        return [
            each
            for name, drawing in self._drawings.items()
            if name not in self._empty and all(self._file(stem).exists() for stem in drawing.tables)
            for each in dict.fromkeys([name, *(file.stem for file in self.files_of(name))])
        ]

    def files_of(self, name: str) -> list[Path]:
        """Those in figures/, in any format."""
        form = re.escape(name) + r"(_\d+)?" * (name == "overview") + r"\.(png|pdf|svg)"
        files = self.home.glob("figures/*")
        return sorted(file for file in files if re.fullmatch(form, file.name))

    def pages(self, name: str) -> Iterator[tuple[str, Figure]]:
        """The figure with its name, and then its further pages, drawn one at a time."""
        stems, draw = self._drawings[name]
        with styled(self.settings):
            drawn = draw(*map(self._table, stems))
        pages = iter([drawn]) if isinstance(drawn, Figure) else drawn
        for number in count(1):
            with styled(self.settings):  # and not across the `yield`, where the caller runs
                if (page := next(pages, None)) is None:
                    return
                finished(page, self.settings)
            yield name if number == 1 else f"{name}_{number}", page

    def _file(self, stem: str) -> Path:
        return self.home / f"tables/{stem}.parquet"

    def _table(self, stem: str) -> pd.DataFrame:
        if stem not in self._tables:
            self._tables[stem] = read(self._file(stem)).to_pandas()
        return self._tables[stem]

    def _subgraph(self, runs: pd.DataFrame) -> Figure:
        results = self.home.resolve().parents[1] if self._config.get("study") else self.home
        try:
            return subgraph(runs, results)
        except FileNotFoundError:
            raise InputError(
                f"fig1_subgraph shows a stored graph that is not in {results / 'runs'}; run the "
                "study's config.yaml to compute it again"
            ) from None

    def _landscapes(self, best: pd.DataFrame) -> Figure:
        return landscapes(group_means(self._file("fit")), best)

    def _analysis(self, name: str, runs: pd.DataFrame) -> Figure:
        rows, note = rows_to_draw(self._file(name), self._config["replicates"])
        is_users = name in self._config.get("measures", ())
        module = f"spikeflow.figures.{'measure' if is_users else name}"
        if not find_spec(module):
            return analysis_figure(name, rows, runs, note)
        stem = f"{name}_summary"
        summary = self._table(stem) if self._file(stem).exists() else None
        drawn: Figure = import_module(module).draw(rows, summary, runs, note)
        return drawn


def figure_names(study: str | Path = "results") -> list[str]:
    """The names of a study's figures, which are those of its files in figures/.

    `study` is the folder that has tables/ in it, such as `results/studies/NAME`.
    """
    return _opened(study).names()


def figure(name: str, study: str | Path = "results") -> Figure:
    """Draw one of a study's figures from its tables, in its style, to change or to save.

    `study` is the folder that has tables/ in it, such as `results/studies/NAME`.
    """
    opened = _opened(study)
    names, first = opened.names(), re.sub(r"(?<=^overview)_\d+$", "", name)
    if note := absent_font(opened.settings):
        warnings.warn(note, stacklevel=2)
    for each, page in opened.pages(first) if first in names else ():
        if each == name:
            return page
    raise InputError(f"{study} has no figure {name!r}; it has {', '.join(names) or 'none yet'}")


def _opened(study: str | Path) -> Study:
    home = Path(study).expanduser()
    try:
        return Study(home, json.loads((home / "study.json").read_bytes()))
    except OSError, ValueError:
        named = ", ".join(map(str, sorted(Path("results/studies").glob("*/"))))
        raise InputError(
            f"{home} has no study.json that can be read; give the folder that has tables/ in it, "
            f"such as {named or 'results'}, or run its sweep once more"
        ) from None
