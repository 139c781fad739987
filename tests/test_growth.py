"""The law of growth: planted laws are recovered, and what cannot be decided is not."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit

from spikeflow.analyses.growth import LAWS, fit_growth
from spikeflow.basics.errors import InputError
from spikeflow.figures.growth import draw
from spikeflow.tables.growth import growth_table, prediction
from test_tables import planted, points

UNSET = {"neuron_count": None, "keep": None}
RADII = np.geomspace(1.5, 96, 13)
# Each law's path length at a radius, and its exponent.
PLANTED = {
    "logarithm": (lambda radius: 1.5 + 0.5 * np.log(radius), None),
    "power_of_logarithm": (lambda radius: 1.7 + 0.3 * np.log(radius) ** 1.5, 1.5),
    "power_law": (lambda radius: 1.5 + 0.3 * radius**0.8, 0.4),
}


def fitted(length, radii=RADII, replicates=3, noise=1e-3, seed=0):
    radius = np.repeat(radii, replicates)
    lengths = length(radius) * (1 + noise * np.random.default_rng(seed).normal(size=len(radius)))
    rows = fit_growth(126 * radius**2, lengths, radius=radius).to_pylist()
    return {row["growth_law"]: row for row in rows}


def rippled(law, phase=0):
    return lambda r: PLANTED[law][0](r) * (1 + 0.02 * np.sin(3 * np.log(r) + phase))


@pytest.mark.parametrize("law", LAWS)
def test_a_planted_law_is_recovered_with_intervals_that_cover(law):
    length, exponent = PLANTED[law]
    slope = (length(96 * math.exp(1e-6)) - length(96)) / 2e-6
    rows = [fitted(length, seed=seed)[law] for seed in range(20)]
    for name, true in {"level": length(96), "slope": slope, "exponent": exponent}.items():
        if true:
            assert sum(row[f"{name}_low"] < true < row[f"{name}_high"] for row in rows) >= 16
            assert np.median([row[f"{name}_high"] - row[f"{name}_low"] for row in rows]) < true / 20
    assert sum(row["verdict"] == law for row in rows) >= 17
    assert {row["verdict"] for row in rows} <= {law, "undecided"}
    assert 0.25 < np.median([row["lack_of_fit_p"] for row in rows]) < 0.75
    assert np.median([row["noise"] for row in rows]) == pytest.approx(1e-3 / 3**0.5, rel=0.2)


@pytest.mark.parametrize("law", LAWS)
def test_a_law_without_noise_is_recovered(law):
    row = fitted(PLANTED[law][0], replicates=1, noise=0)[law]
    assert (row["verdict"], row["exponent"]) == (law, pytest.approx(PLANTED[law][1]))
    assert row["noise"] is row["lack_of_fit_p"] is None


def test_fits_and_forecasts_equal_scipys_of_the_usual_forms():
    lengths, rows = rippled("power_law")(RADII), fitted(rippled("power_law"), noise=0)
    forms = {
        "logarithm": (lambda r, a, b: a + b * np.log(r), [1, 1]),
        "power_of_logarithm": (lambda r, a, b, power: a + b * np.log(r) ** power, [1, 1, 2]),
        "power_law": (lambda r, a, b, c: a + b * r ** (2 * c), [1, 1, 0.3]),
    }
    for law, (form, start) in forms.items():
        best = curve_fit(form, RADII, lengths, start, lengths)[0]
        assert rows[law]["level"] == pytest.approx(form(96, *best), rel=1e-4)
        if law != "logarithm":
            assert rows[law]["exponent"] == pytest.approx(best[2], rel=1e-4)
        early = curve_fit(form, RADII[:9], lengths[:9], start, lengths[:9])[0]
        missed = form(RADII[9:], *early) / lengths[9:] - 1
        assert rows[law]["forecast_error"] == pytest.approx(np.mean(missed**2) ** 0.5, rel=1e-3)


@pytest.mark.parametrize("law", LAWS)
def test_ripples_are_found_and_give_no_false_certainty_however_many_the_graphs(law):
    for phase in range(6):
        rows = fitted(rippled(law, phase), np.geomspace(1.5, 96, 60), replicates=20)
        assert rows[law]["lack_of_fit_p"] < 1e-9
        assert rows[law]["verdict"] in (law, "undecided") and not rows[law]["outdone"]
        row = rows["power_of_logarithm" if law == "logarithm" else law]
        assert row["exponent_low"] < (PLANTED[law][1] or 1) < row["exponent_high"]


def test_a_narrow_range_of_sizes_decides_nothing():
    rows = fitted(PLANTED["power_of_logarithm"][0], np.linspace(10, 12, 6))
    assert rows["logarithm"]["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"neurons": [9, 1]}, "neurons must hold numbers above 1"),
        ({"average_path_length": [2, None]}, "average_path_length must hold numbers above 0"),
        ({"average_path_length": [2]}, "each of 2 graphs"),
        ({"radius": [3, 2]}, "neurons must rise with radius"),
        ({"radius": ["a", "b"]}, "radius must hold numbers"),
        ({"sampling_error": [0, -1]}, "sampling_error must hold numbers from 0"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        fit_growth(**{"neurons": [9, 99], "average_path_length": [2, 3]} | arguments)


def sweep(length=PLANTED["power_law"][0], more=lambda _: {}, **axes):
    def measures(point):
        average = length(point.get("radius", 2))
        return {"average_path_length": average, "reachable_share": 1} | more(point)

    return planted(points(**UNSET | axes), measures)


def test_the_table_has_each_series_but_not_users_networks_or_unusable_sizes():
    def broken(point):
        at = point["threshold"] == 9 and point["replicate"] and point["radius"] > 6.1
        return {"reachable_share": 0.5} if at else {}

    axes = {"radius": [1, 1.5, 3, 6, 12, 24, 48], "threshold": [0, 9], "replicate": [0, 1]}
    runs = pd.concat([sweep(more=broken, alpha=-5, **axes), sweep(network="mine")])
    table = growth_table(runs).to_pandas()
    assert len(table) == 6 and table.radius.isna().all() and table.network.isna().all()
    whole, pieces = table.iloc[2], table.iloc[5]
    assert (whole.sizes, whole.sizes_left_out, whole.verdict) == (6, 1, "power_law")
    assert (whole.exponent, whole.predicted_exponent) == pytest.approx((0.4, 0.5))
    assert whole.most_neurons == pytest.approx(10 * 4 * math.pi * 48**2)
    assert (pieces.sizes, pieces.sizes_left_out, pieces.verdict) == (3, 4, "undecided")
    assert pieces[["level", "predicted_law"]].isna().all() and "needs 5 sizes" in pieces.reason


def test_with_a_neuron_count_each_radius_is_a_series_with_no_theory():
    def measures(point):
        count = point["neuron_count"]
        return {"neurons": count, "average_path_length": 2 + 9 / count**0.5, "reachable_share": 1}

    grid = points(
        radius=[1, 5], density=None, keep=None, neuron_count=[100 * 2**k for k in range(6)]
    )
    table = growth_table(planted(grid, measures)).to_pandas().query("growth_law == 'power_law'")
    assert table.radius.tolist() == [1, 5]
    assert table.exponent.tolist() == pytest.approx([-0.5, -0.5])
    assert table[["neuron_count", "predicted_law"]].isna().all(axis=None)


def test_sampling_intervals_count_as_noise():
    def sampled(point):
        length = PLANTED["power_law"][0](point["radius"])
        return {f"average_path_length_{end}": length * (1 + 0.00196 * side) for end, side in ends}

    ends = (("low", -1), ("high", 1))
    rows = growth_table(sweep(more=sampled, radius=list(RADII))).to_pylist()
    assert rows[0]["noise"] == pytest.approx(0.001, rel=1e-3)
    assert rows[0]["lack_of_fit_p"] < 1e-9 < 0.99 < rows[2]["lack_of_fit_p"]


def test_complete_graphs_edgeless_graphs_and_no_graphs_give_no_fit():
    complete, edgeless = (sweep(lambda _, n=n: n, radius=list(RADII)) for n in (1, None))
    assert "the same at every size" in growth_table(complete)["reason"][0].as_py()
    assert growth_table(edgeless)["sizes_left_out"].to_pylist() == [13] * 3
    assert not len(growth_table(complete[:0]))


@pytest.mark.parametrize(
    ("changes", "law", "exponent"),
    [
        ({"alpha": -1}, "bounded", None),
        ({"alpha": -2}, "logarithm_over_its_logarithm", None),
        ({"alpha": -2.5}, "power_of_logarithm", 1.47),
        ({"alpha": -3.5}, "power_of_logarithm", 5.19),
        ({"alpha": -4}, "power_law", None),
        ({"alpha": -5}, "power_law", 0.5),
        ({"alpha": -2.5, "geometry": "cube"}, "bounded", None),
        ({"alpha": -2.5, "geometry": "circle"}, "power_law", 1),
        ({"alpha": None, "law": "exponential", "geometry": "ball"}, "power_law", 1 / 3),
        ({"alpha": -2.5, "threshold": None}, None, None),  # `keep` is set
        ({"alpha": -2.5, "radius": 5}, None, None),  # `neuron_count` makes it denser, not wider
    ],
)
def test_the_theory_follows_alpha_and_the_dimension(changes, law, exponent):
    point = {"geometry": "sphere", "law": "power", "radius": None, "threshold": 0} | changes
    assert prediction(point) == (law, pytest.approx(exponent, abs=0.005))


@pytest.mark.filterwarnings("error")
def test_the_figure_shows_each_series_with_its_own_slope_and_residuals():
    laws = {-5: PLANTED["power_law"][0], -2: PLANTED["logarithm"][0]}
    runs = pd.concat([sweep(law, alpha=alpha, radius=list(RADII)) for alpha, law in laws.items()])
    figure = draw(growth_table(runs).to_pandas(), None, runs, "")
    slopes, of_logarithm, _, of_power_law = (axes.lines for axes in figure.axes[2:6])
    assert slopes[0].get_ydata() == pytest.approx(0.25)
    assert of_logarithm[0].get_ydata() == pytest.approx(0, abs=1e-5)
    assert of_power_law[1].get_ydata() == pytest.approx(0, abs=1e-5)
    assert abs(of_logarithm[1].get_ydata()).max() > 10
