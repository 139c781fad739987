"""What `snakemake --report` says about the sweep."""

import json
import re
from pathlib import Path

from spikeflow.basics.values import spell
from spikeflow.report.captions import TABLES, figure_caption
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.study import DESCRIPTION, described_sweep

_MOST_VALUES = 30


def sweep_to_report(sweep: Sweep, arguments: list[str]) -> Sweep | None:
    """A report shows the tables as they are, so it takes the config that made them."""
    flags = {argument.partition("=")[0] for argument in arguments}
    if flags & {"--report", "--reporter"} and "--report-after-run" not in flags:
        return described_sweep(Path(sweep.home, DESCRIPTION))
    return None


class Described:
    """What the templates in workflow/report/ ask for, as reStructuredText.

    Nothing is read or imported until they ask: every start of the workflow makes one of these, and
    with `--report-after-run` the tables do not exist yet.
    """

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep

    def figure(self, stem: str) -> str:
        """A figure's caption."""
        return _for_rst(figure_caption(stem).text)

    def table(self, stem: str) -> str:
        """A table's caption."""
        return _for_rst(TABLES[stem].text)

    def facts(self) -> list[tuple[str, str]]:
        """The topics and sentences that open the study's own page."""
        from spikeflow.report.front import front_page

        home = Path(self._sweep.home)
        facts = front_page(home) if (home / DESCRIPTION).exists() else []
        return [(_for_rst(topic), _for_rst(text)) for topic, text in facts]

    def parameters(self) -> list[str]:
        """A line for each key that is set. Users' names are quoted, and hold no line break."""
        lines = []
        for key, value in self._sweep.config.items():
            values = list(value) if isinstance(value, tuple | list | dict) else [value]
            if values not in ([], [None]) and key != "checkpoint_seconds":
                show = _quoted if isinstance(value, dict) else _spelled
                more = f", ... ({len(values):,} in all)" * (len(values) > _MOST_VALUES)
                lines.append(f"{key}: {', '.join(map(show, values[:_MOST_VALUES]))}{more}")
        return lines


def described(sweep: Sweep) -> Described:
    """For the config's `_described`, through which Snakemake's templates reach it."""
    return Described(sweep)


def _for_rst(text: str) -> str:
    """Text that reStructuredText does not take for markup, or for an address."""
    return re.sub(r"([\\*`_|:@<>\[\]])", r"\\\1", text)


def _spelled(value: object) -> str:
    return json.dumps(value) if isinstance(value, dict) else spell(value)


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=not name.isprintable())
