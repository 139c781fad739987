"""Planted tables to draw, and ways to read a figure back."""

from importlib import import_module

from matplotlib.colors import to_hex

from spikeflow.basics.arrow import columns, table_of
from spikeflow.figures.analyses import analysis_figure
from spikeflow.figures.study import Study
from spikeflow.storage.schemas import PATH_LENGTHS, POINT
from test_tables import planted

MEASURES = {"average_path_length": 2.5, "diameter": 4, "clustering": 0.3, "reachable_share": 1}
MEASURES |= {
    "synapses": 90,
    "flow_synapses": 80,
    "transfers": 700,
    "charged": 3,
    "largest_component": 9,
}


def study_in(home):
    return Study(home, {"config": {"generate": True, "analyses": []}})


def runs_of(graphs, measures=lambda _: {}):
    return planted(graphs, lambda point: MEASURES | measures(point))


def lengths_of(graphs, shares=lambda _: [0.1, 0.6, 0.3]):
    rows = [
        point | {"neurons": 9, "paths_exact": True, "length": length, "share": share}
        for point in graphs
        for length, share in enumerate(shares(point))
    ]
    return table_of(PATH_LENGTHS, rows).to_pandas()


def analysed(name, graphs, rows):
    schema = columns(POINT, import_module(f"spikeflow.analyses.{name}").COLUMNS)
    return table_of(schema, [point | row for point in graphs for row in rows(point)]).to_pandas()


def spectrum(graphs, values, runs=None, note=""):
    table = analysed(
        "spectrum",
        graphs,
        lambda p: [{"rank": rank, "eigenvalue": each} for rank, each in enumerate(values(p), 1)],
    )
    return analysis_figure("spectrum", table, runs_of(graphs) if runs is None else runs, note)


def legend(figure):
    return {
        text.get_text(): handle
        for each in figure.legends
        for text, handle in zip(each.get_texts(), each.legend_handles, strict=True)
    }


def words(figure):
    texts = [text.get_text() for text in figure.texts] + [axes.get_title() for axes in figure.axes]
    return " ".join([*texts, *legend(figure)]).replace("\n", " ")


def drawn(figure, label):
    """The points of the lines that look like this entry of the legend."""
    entry = legend(figure)[label]
    return [
        tuple(point)
        for axes in figure.axes
        for line in axes.lines
        if (line.get_marker(), line.get_alpha()) == (entry.get_marker(), entry.get_alpha())
        and (entry.get_alpha() or to_hex(line.get_color()) == to_hex(entry.get_color()))
        for point in line.get_xydata().tolist()
    ]
