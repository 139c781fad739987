"""Verdicts, summaries and the tables for people, on planted rows."""

import csv
from html.parser import HTMLParser
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import AXES, GENERATED, READ
from spikeflow.storage.schemas import PATH_LENGTHS, RUNS, SUMMARY
from spikeflow.tables.claims import DIFFERS, HOLDS, NOT_COVERED, claim_rows
from spikeflow.tables.readable import MOST_ROWS, without_constants, write_csv, write_readable
from spikeflow.tables.summary import summary_by_point, summary_table


def points(**values):
    """Every combination of the values and the other defaults, with only the axes that apply."""
    origin = READ if "network" in values else GENERATED
    grid = {axis.name: axis.default for axis in AXES if origin in axis.networks}
    grid |= {"radius": 5, "alpha": -2.5, "neuron_count": None} if origin == GENERATED else {}
    grid |= {"keep": None, "seed": 1, "replicate": 0} | values
    lists = [each if isinstance(each, list | range) else [each] for each in grid.values()]
    distinct = {}
    for combination in product(*lists):
        point = dict(zip(grid, combination, strict=True))
        point |= {a.name: None for a in AXES if a.name in point and not a.applies(point)}
        distinct[tuple(point.values())] = point
    return list(distinct.values())


def planted(points, measures=lambda _: {}):
    """A runs table."""
    rows = []
    for point in points:
        size = {"neurons": int(126 * point.get("radius", 1) ** 2), "paths_exact": True}
        row = point | size | measures(point)
        for bound in (
            "average_path_length_low",
            "average_path_length_high",
            "diameter_lower",
            "diameter_upper",
        ):
            row.setdefault(bound, row.get(bound.rpartition("_")[0]))
        rows.append(row)
    return table_of(RUNS, rows).to_pandas()


def verdict(runs, words):
    (row,) = [
        row
        for row in claim_rows(runs, table_of(PATH_LENGTHS, []).to_pandas())
        if words in row["claim"]
    ]
    return row["verdict"]


@pytest.mark.parametrize(
    ("config", "average", "expected"),
    [
        ({"radius": 21.5}, 3.9, HOLDS),
        ({"radius": 21.5}, 4.1, DIFFERS),
        ({"radius": 5}, 3.9, NOT_COVERED),
        ({"radius": 5}, 4.1, DIFFERS),
        ({"radius": 30}, 4.1, NOT_COVERED),
        ({"radius": 21.5, "threshold": 5}, 4.1, NOT_COVERED),
    ],
)
def test_a_bound_holds_only_where_it_was_put_to_the_test(config, average, expected):
    runs = planted(points(alpha=-3.5, **config), lambda _: {"average_path_length": average})
    assert verdict(runs, "at most 4, up to 58k neurons, at α = -3.5") == expected


def test_table1_verdicts_follow_the_tolerance():
    for value, expected in ((0.2470, HOLDS), (0.2490, DIFFERS)):
        runs = planted(points(), lambda _, value=value: {"clustering_closed": value})
        assert verdict(runs, "(radius 5): clustering") == expected
        assert verdict(runs, "(radius 10): clustering") == NOT_COVERED


def test_the_three_commonest_lengths_are_those_of_each_graph():
    shares = {0: [0.01, 0.3, 0.6, 0.09], 1: [0.2, 0.1, 0.4, 0.3]}
    graphs = points(replicate=[0, 1])
    rows = [point | {"share": share} for point in graphs for share in shares[point["replicate"]]]
    claims = claim_rows(planted(graphs), table_of(PATH_LENGTHS, rows).to_pandas())
    (row,) = [row for row in claims if "Three path lengths" in row["claim"]]
    assert (row["measured"], row["verdict"]) == (pytest.approx(0.9), DIFFERS)


def test_summary_is_students_interval_at_each_point():
    values = {None: [0.2, 0.25, 0.33], "worm": [0.5, None, 0.9], "fly": [None, 0.4, None]}
    graphs = points(replicate=range(3)) + points(network=["worm", "fly"], replicate=range(3))
    runs = planted(
        sorted(graphs, key=lambda point: point["replicate"]),
        lambda p: {
            "clustering": values[p.get("network")][p["replicate"]],
            "paths_exact": (p.get("network"), p["replicate"]) != ("worm", 1),
        },
    )
    summary = summary_table(runs)
    assert summary.schema == SUMMARY
    rows = {(row["network"], row["measure"]): row for row in summary.to_pylist()}
    for network in (None, "worm"):
        known, row = list(filter(None, values[network])), rows[network, "clustering"]
        assert [row[name] for name in ("replicates", "mean", "sd", "ci_low", "ci_high")] == (
            pytest.approx(
                [
                    len(known),
                    np.mean(known),
                    np.std(known, ddof=1),
                    *stats.ttest_1samp(known, 0).confidence_interval(),
                ]
            )
        )
    assert (rows["fly", "clustering"]["mean"], rows["fly", "clustering"]["ci_low"]) == (0.4, None)
    assert (rows["fly", "energy"]["replicates"], rows["fly", "energy"]["mean"]) == (0, None)
    assert [key for key, row in rows.items() if row["estimated"]] == [
        ("worm", "average_path_length")
    ]
    assert len(summary_table(runs[:0])) == 0

    wide, notes = summary_by_point(summary, 5)
    assert wide["clustering"].to_pylist() == ["0.26 ± 0.16", "0.7 ± 2.5 (n = 2)", "0.4 (n = 1)"]
    assert wide["network"].to_pylist() == [None, "worm", "fly"]
    assert "charge" not in wide.column_names and "initial charge = 500" in notes
    assert "first 2 of 3 points" in summary_by_point(summary, 2)[1]
    assert len(summary_by_point(summary[:0], 5)[0]) == 0


def test_csv_text_is_never_a_formula_and_numbers_keep_their_digits(tmp_path):
    formulas, harmless = ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\t1"], ['a=1,"b"\nc', "线"]
    table = pa.table({"network": formulas + harmless, "alpha": [-1 / 3] * 8, "count": [-1] * 8})
    write_csv(tmp_path / "t.csv", iter([table[:3], table[3:]]), table.schema)
    read = pd.read_csv(tmp_path / "t.csv", converters={"alpha": float})
    assert read.network.tolist() == [f"'{each}" for each in formulas] + harmless
    assert set(read.alpha) == {-1 / 3} and set(read["count"]) == {-1}
    write_csv(tmp_path / "t.csv", [], table.schema)
    assert pd.read_csv(tmp_path / "t.csv").columns.tolist() == table.column_names


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_endtag(self, tag):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_name_is_not_markup_in_a_cell_or_a_caption(tmp_path):
    name = "[x]</script><b>|*$&%\n\\input"
    table = pa.table({"network": [name], "mean": [-1.5]})
    caption = without_constants(table)[1]
    write_readable(tmp_path / "t", table, caption, "html md tex")
    page, markdown, latex = (
        (tmp_path / f"t.{suffix}").read_text("utf-8") for suffix in ("html", "md", "tex")
    )
    assert not Page(page).tags & {"script", "b"}
    assert Page(page).text.count(name.replace("\n", "[U+000A]")) == 2
    assert markdown.count(r"\[x\]&lt;/script&gt;&lt;b&gt;\|\*\$&amp;%\[U+000A\]\\input") == 2
    code = "".join(line for line in latex.splitlines() if not line.startswith("%"))
    assert r"\input" not in code and r"{[}x{]}\textless{}/script" in code
    assert r"\textbar{}{*}\$\&\%" in code


def test_only_csv_has_every_row_and_the_others_say_so(tmp_path):
    table = pa.table({"label": [f"row{number}." for number in range(MOST_ROWS + 1)]})
    write_readable(tmp_path / "t", table, "Rows.", "csv html md tex")
    with (tmp_path / "t.csv").open() as file:
        assert len(list(csv.DictReader(file))) == MOST_ROWS + 1
    for suffix in ("html", "md", "tex"):
        text = (tmp_path / f"t.{suffix}").read_text("utf-8")
        assert f"row{MOST_ROWS - 1}." in text and f"row{MOST_ROWS}." not in text
        assert f"first {MOST_ROWS:,} of {MOST_ROWS + 1:,} rows" in text
