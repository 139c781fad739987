"""Each quantitative claim of the paper, against what the sweep measured."""

import math
from collections.abc import Iterator

import pandas as pd

from spikeflow.basics.arrow import Row
from spikeflow.tables.paper import TABLE_1, at_paper_settings, table1_rows

HOLDS, DIFFERS, NOT_COVERED = "holds", "differs", "not covered by this sweep"
_LARGEST_RADIUS = TABLE_1[-1].radius
_CLUSTERING_TOLERANCE, _SYNAPSE_TOLERANCE = 0.005, 0.15
_EFFICIENCY = (
    "{} on {} threads has a parallel efficiency of {} (this depends on the machine: see Fig. {})"
)


def claim_rows(runs: pd.DataFrame, lengths: pd.DataFrame) -> list[Row]:
    """Only runs at the paper's own settings count. The claims that differ come first."""
    runs, lengths = at_paper_settings(runs), at_paper_settings(lengths)
    within = runs[runs.radius <= _LARGEST_RADIUS]
    largest = runs[runs.radius == 30].neurons.mean()
    rows = [
        *_bound_claims(within),
        *_shape_claims(within, lengths[lengths.radius <= _LARGEST_RADIUS]),
        *_table_claims(table1_rows(runs)),
        _claim(
            "A sphere of radius 30 with 10 neurons per unit area holds 55,000 neurons",
            55_000,
            largest,
            "± 5%",
            abs(largest / 55_000 - 1) <= 0.05,
        ),
        _claim(_EFFICIENCY.format("The dynamics", 3, 0.66, 6), 0.66),
        _claim(_EFFICIENCY.format("The search for paths", 4, 0.78, 7), 0.78),
    ]
    return sorted(rows, key=lambda row: (DIFFERS, HOLDS, NOT_COVERED).index(row["verdict"]))


def headline(rows: list[Row]) -> str:
    """How the claims came out, in one line."""
    holds, differs, uncovered = (
        sum(row["verdict"] == verdict for row in rows) for verdict in (HOLDS, DIFFERS, NOT_COVERED)
    )
    return (
        f"Of the paper's {len(rows)} claims, {holds} hold{'s' * (holds == 1)}, "
        f"{differs} differ{'s' * (differs == 1)} "
        f"and {uncovered} {'is' if uncovered == 1 else 'are'} {NOT_COVERED}."
    )


def _claim(
    text: str,
    paper: float | None,
    measured: float = math.nan,
    tolerance: str | None = None,
    holds: bool = False,
    covered: bool = True,
) -> Row:
    """A counterexample settles a claim. Without one, it holds only if the sweep `covered` it."""
    unknown = math.isnan(measured) or (holds and not covered)
    verdict = NOT_COVERED if unknown else HOLDS if holds else DIFFERS
    return {
        "claim": text,
        "paper": paper,
        "measured": measured,
        "tolerance": tolerance,
        "verdict": verdict,
    }


def _bound_claims(runs: pd.DataFrame) -> Iterator[Row]:
    for alpha in (-2.5, -3.5):
        ours = runs[runs.alpha == alpha]
        for name, bound, low, high in (
            ("average path length", 4, ours.average_path_length_low, ours.average_path_length_high),
            ("diameter", 6, ours.diameter_lower, ours.diameter_upper),
        ):
            # With sampled paths, a claim is settled only if the whole interval is on one side.
            covered = (ours.radius == _LARGEST_RADIUS).any() and high.max() <= bound
            text = (
                f"The {name} is at most {bound}, up to 58k neurons, at α = {alpha} "
                "(measured: the greatest in any graph)"
            )
            yield _claim(text, bound, float(low.max()), "at most", low.max() <= bound, covered)


def _shape_claims(runs: pd.DataFrame, lengths: pd.DataFrame) -> Iterator[Row]:
    means = runs.groupby(["alpha", "radius"]).average_path_length.mean().dropna()
    for alpha in (-2.5, -3.5):
        rise = means[means.index.get_level_values("alpha") == alpha].diff().min()
        text = (
            f"The average path length grows with size at α = {alpha} "
            "(measured: its smallest increase from one radius to the next)"
        )
        yield _claim(text, None, rise, "above 0", rise > 0)
    gap = means.unstack("alpha").reindex(columns=[-2.5, -3.5]).diff(axis=1)[-3.5].min()
    text = (
        "Paths are longer at α = -3.5 than at -2.5 (measured: how much longer the average path "
        "is, at the radius where the difference is smallest)"
    )
    yield _claim(text, None, gap, "above 0", gap > 0)
    graph = ["alpha", "radius", "replicate"]
    commonest = lengths[[*graph, "share"]].sort_values("share", ascending=False).groupby(graph)
    top_three = float(commonest.head(3).groupby(graph).share.sum().min())
    text = (
        "Three path lengths account for nearly all pairs of neurons (measured: the share of pairs "
        "at the three commonest lengths, in the graph where it is smallest)"
    )
    yield _claim(
        text,
        None,
        top_three,
        "at least 0.95",
        top_three >= 0.95,
        (runs.radius == _LARGEST_RADIUS).any(),
    )


def _table_claims(rows: list[Row]) -> Iterator[Row]:
    table = pd.DataFrame(rows)
    ratio = (table.clustering_closed / table.edge_density).max()
    text = (
        "Clustering is 2 to 3 orders of magnitude above the edge density (measured: closed "
        "clustering divided by edge density, in the row of Table 1 where that is greatest)"
    )
    complete = table.replicates.all()
    yield _claim(text, 100, ratio if complete else math.nan, "100 to 1000", 100 <= ratio <= 1000)
    gap = (table.clustering - table.paper_clustering).abs().max()
    text = (
        "Table 1's clustering is the usual coefficient, in which a neuron is not its own neighbour "
        "(measured: the greatest difference between that coefficient and the printed value)"
    )
    yield _claim(text, 0, gap, f"± {_CLUSTERING_TOLERANCE}", gap <= _CLUSTERING_TOLERANCE, complete)
    for paper, ours in zip(TABLE_1, rows, strict=True):
        where = f"Table 1, {paper.neurons:,} neurons (radius {paper.radius})"
        density = float(paper.edge_density)
        last_digit = 10.0 ** -len(paper.edge_density.partition(".")[2])  # the paper cuts the rest
        for name, printed, measured, tolerance in (
            (
                f"clustering is {paper.clustering}, if each neuron counts as its own neighbour",
                paper.clustering,
                ours["clustering_closed"],
                _CLUSTERING_TOLERANCE,
            ),
            (
                f"the spike-flow graph has {paper.synapses:,} edges",
                paper.synapses,
                ours["synapses"],
                _SYNAPSE_TOLERANCE * paper.synapses,
            ),
            (
                f"the edge density is {paper.edge_density}",
                density,
                ours["edge_density"],
                last_digit,
            ),
        ):
            holds = abs(measured - printed) <= tolerance
            yield _claim(f"{where}: {name}", printed, measured, f"± {tolerance:g}", holds)
