"""report.html: one offline page, without scripts, that tells a co-author what a study found."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import jinja2
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.report.captions import FIGURES, TABLES, figure_caption
from spikeflow.report.design import parameters, what_was_run
from spikeflow.report.files import inside, links, preview
from spikeflow.report.findings import findings
from spikeflow.report.fit import ranking_table
from spikeflow.report.methods import methods_text
from spikeflow.report.references import citation
from spikeflow.report.study import Study
from spikeflow.storage.atomic import write_text
from spikeflow.tables.claims import DIFFERS
from spikeflow.tables.headings import TABLE1_HEADINGS
from spikeflow.tables.readable import VERDICTS, cells_of
from spikeflow.tables.summary import summary_by_point
from spikeflow.tables.text import visible

_MOST_ROWS = 200
_FORMATS = (".pdf", ".svg", ".png")
_OBSERVED = ["network", "neurons", "edges", "edge_density", "components", "reachable_share"]
_OBSERVED += ["average_path_length", "paths_exact", "diameter", "clustering"]
_OBSERVED_HEADINGS = {"network": "graph", "neurons": "nodes"}


def write_report(home: Path) -> list[Path]:
    """Write report.html and methods.md from the study's description, tables and figures."""
    study, page, methods = Study(home), home / "report.html", home / "methods.md"
    write_text(methods, methods_text(study))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("spikeflow.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["visible"] = visible
    write_text(page, templates.get_template("page.html").render(_content(study, methods)))
    return [page, methods]


def _content(study: Study, methods: Path) -> dict[str, Any]:
    figures, tables = _figure_files(study), _table_files(study)
    # A PNG is large and much like the preview, so it is offered only if there is nothing else.
    pictures = [
        file
        for files in figures.values()
        for file in files
        if file.suffix != ".png" or len(files) == 1
    ]
    notes = [
        file for file in (study.home / "config.yaml", study.home / "study.json") if file.exists()
    ]
    offered = links(study.home, [*pictures, *tables.values(), *notes])
    with ThreadPoolExecutor(2) as pool:
        previews = list(pool.map(preview, figures.values()))
    drawn = []
    for (stem, files), image in zip(figures.items(), previews, strict=True):
        own = [offered[file] for file in files if file in offered]
        if image and not any(link.inside for link in own):  # else it would be in the page twice
            own = [image, *(link for link in own if link.name != image.name)]
        drawn.append({"caption": figure_caption(stem), "image": image, "links": own})
    return {
        "study": study,
        "citation": citation(study.description["spikeflow"]),
        "design": what_was_run(study),
        "findings": findings(study),
        "parameters": parameters(study),
        "figures": drawn,
        "tables": [
            _shown(stem, table, more, headings) | {"link": offered[tables[stem]]}
            for stem, table, more, headings in _tables(study)
        ],
        "differs": VERDICTS[DIFFERS],
        "downloads": [(offered[file], study.rows(stem)) for stem, file in tables.items()],
        "notes": [inside(methods.name, methods.read_bytes()), *(offered[file] for file in notes)],
    }


def _figure_files(study: Study) -> dict[str, list[Path]]:
    """Each figure's files, in the order of the captions."""
    found: dict[str, list[Path]] = {}
    for suffix in _FORMATS:
        for file in (study.home / "figures").glob(f"*{suffix}"):
            found.setdefault(file.stem, []).append(file)
    titles = [caption.title for caption in FIGURES.values()]

    def place(stem: str) -> tuple[int, str]:
        title = figure_caption(stem).title.partition(", page")[0]
        return titles.index(title) if title in titles else len(titles), stem

    return {stem: found[stem] for stem in sorted(found, key=place)}


def _table_files(study: Study) -> dict[str, Path]:
    """Each table that has rows, as CSV if there is one."""
    files = sorted((study.home / "tables").glob("*.parquet"))
    return {
        file.stem: csv if (csv := file.with_suffix(".csv")).exists() else file
        for file in files
        if study.rows(file.stem)
    }


def _tables(study: Study) -> Iterator[tuple[str, pa.Table, str, dict[str, str]]]:
    """The stem of each table to show, its rows, more of its caption, and its own headings."""
    if len(study.fitted):
        yield "fit_best", ranking_table(study), "", {}
    if claims := study.table("claims"):
        yield "claims", claims.select(["verdict", *claims.column_names[:-1]]), "", {}
    if table1 := study.table("table1"):
        yield "table1", table1, "", TABLE1_HEADINGS
    if summary := study.table("summary"):
        yield "summary", *summary_by_point(summary, _MOST_ROWS), {}
    if observed := study.table("comparison", _OBSERVED, pc.field("kind") == "empirical"):
        yield "comparison", observed, "", _OBSERVED_HEADINGS


def _shown(stem: str, table: pa.Table, more: str, headings: dict[str, str]) -> dict[str, Any]:
    if len(table) > _MOST_ROWS:
        more += f" These are the first {_MOST_ROWS} of {len(table):,} rows."
    names, *rows = cells_of(table.slice(0, _MOST_ROWS), headings)
    return {"stem": stem, "caption": TABLES[stem], "more": more, "names": names, "rows": rows}
