"""Configs, folders and resources."""

import math
import re
from contextlib import nullcontext
from itertools import product

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from conftest import ROOT
from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import GRAPH, NETWORK
from spikeflow.storage.strict_json import strict
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.config_files import check_numbers
from spikeflow.sweep.config_text import users_config
from spikeflow.sweep.points import folder_of, point_of
from spikeflow.sweep.settings import KEYS


@pytest.mark.parametrize(
    ("key", "typed", "values"),
    [
        ("radius", [5, 5.0, "5", " 5e0 "], (5,)),
        ("radius", "5..8", (5, 6, 7, 8)),
        ("Radius", ["20", "5..11:2.5"], (5, 7.5, 10, 20)),
        ("radius", "0.1..0.3:0.1", (0.1, 0.2, 0.3)),
        ("alpha", "−3.5 .. –2.5 : 0.5", (-3.5, -3, -2.5)),
        ("beta", ["inf", math.inf, ".INF", 1], (1, math.inf)),
        ("iterations", ["1e9", 1e9, "Frozen", "9007199254740993"], (10**9, 2**53 + 1, "frozen")),
        ("weight-sd", "1e-3", (0.001,)),
        ("beta", [0, "0.1..100:log7"], (0, 0.1, 0.316, 1, 3.16, 10, 31.6, 100)),
        ("alpha", "-8 .. -2 : LOG 3", (-8, -4, -2)),
        ("radius", "1..1.002:log3", (1, 1.001, 1.002)),
        ("charge", "1..10:log12", (1, 2, 3, 4, 5, 7, 8, 10)),
        ("keep", [None, "None", 0.1], (0.1, None)),
        ("neuron_count", ["Poisson", "1e3"], (1000, None)),
    ],
)
def test_values_lists_and_ranges(key, typed, values):
    assert Sweep.parse({key: typed}).config[key.lower().replace("-", "_")] == values


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"raduis": 5}, "unknown key 'raduis'.*did you mean radius"),
        ({"radius": math.nan}, "radius: nan is not allowed; use a number from 0"),
        ({"radius": -1}, "radius: -1 is not allowed"),
        ({"radius": None}, "radius: an empty value"),
        ({"radius": True}, "radius: True"),
        ({"radius": []}, "radius: the list is empty"),
        ({"radius": "30..5"}, "backwards; write 5..30"),
        ({"radius": "5..30:0"}, "step above 0"),
        ({"radius": "1..1e9"}, "more than 100,000 values"),
        ({"beta": "0..10:log5"}, "cannot reach 0"),
        ({"beta": "1..10:log"}, "log9 for 9 log-spaced"),
        ({"keep": 10}, "keep: 10 is not allowed"),
        ({"radius": 99, "law": "exponential", "decay_length": 99}, "decay_length 99 .* limits"),
        ({"radius": "7,5"}, "decimal as 7.5"),
        ({"radius": "5-30"}, "range as 5..30"),
        ({"alpha": "—2.5"}, "U\\+2014"),
        ({"charge": 2.5}, "whole number"),
        ({"seed": [1, 2]}, "seed: "),
        ({"analyses": ["core"]}, "analyses: 'core' is not allowed; use one of small_world"),
        ({"radius": 3000}, r"about 1.1e\+09 neurons"),
        ({"radius": 1e300}, "limits"),
        ({"radius": 30, "alpha": 1}, r"6.4e\+09 synapses"),
        ({"charge": 10**12, "radius": 1.5}, "one simulation would take about 7.8 years of CPU"),
        ({"charge": 10**12, "iterations": 5}, "charge: .*limit"),
        (
            {"radius": 90, "charge": 50_000, "replicates": 40_000},
            r"sweep would take about \d+ years",
        ),
        ({"study": "../elsewhere"}, "study: '../elsewhere' is not allowed"),
        ({"study": 1.1}, "put it in quotes"),
        ({"replicates": 10**5}, "more than 100,000 graphs"),
        ({"compare": "nowhere.csv"}, "compare: there is no file 'nowhere.csv'"),
        ({"networks": [{"file": __file__, "treshold": 1}]}, "did you mean threshold"),
        ({"generate": "false"}, "nothing to run"),
    ],
)
def test_mistakes_are_named(config, message):
    with pytest.raises(InputError, match=message):
        Sweep.parse(config)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threshold: 1:10", "reads 1:10 .* as 70; write a range"),
        ("Radius: [05, 010]", "reads 010 .* as 8; leave out the zeros"),
        ("networks:\n  mine: {file: 017}", "reads 017 .* as 15"),
        ("radius: [05, 08, '010', 010.5, 5..30:2]\nother_workflow: 12:30", None),
        ('{\n\t"radius": 10\n}', None),
    ],
)
def test_numbers_that_yaml_would_misread_are_refused(tmp_path, text, message):
    (file := tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match=message) if message else nullcontext():
        check_numbers(file)


@given(st.floats(0, 1e300), st.text(min_size=1, max_size=10))
def test_a_folder_spells_its_point_exactly(value, name):
    point = {
        "network": name,
        "weight_sd": 1.0,
        "seed": 1,
        "replicate": 0,
        "beta": value,
        "threshold": math.nextafter(value, math.inf),
    }
    assert point_of(folder_of(point)) == point


def test_shipped_configs_and_the_reference_match_the_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/fmri").mkdir(parents=True)
    for atlas, part in product((200, 400), ("main", "holdout", "xyz")):
        (tmp_path / f"data/fmri/schaefer{atlas}_{part}.csv").write_text("0,1\n1,0\n")
    configs = {
        file.stem: yaml.safe_load(file.read_text("utf-8"))
        for file in (ROOT / "config").glob("*.yaml")
    }
    sweeps = {name: Sweep.parse(config) for name, config in configs.items()}
    assert sweeps["config"] == Sweep.parse({}) and len(list(sweeps["config"].points())) == 26
    rows = re.findall(
        r"^\| `(\w+)` \| `(.*?)` \| (.*?) \| (.*?) \|$",
        (ROOT / "config/README.md").read_text("utf-8"),
        re.M,
    )
    assert [(key, yaml.safe_load(default), *rest) for key, default, *rest in rows] == [
        (key.name, key.default, key.kind.allowed, key.meaning) for key in KEYS
    ]


def test_scale_multiplies_only_coordinates_and_its_default_is_in_no_folder(tmp_path):
    (tmp_path / "atlas.csv").write_text("x,y,z\n0,0,0\n9,0,0\n0,9,0\n")
    config = {"radius": 1, "alpha": -3, "scale": [1, 20], "networks": [str(tmp_path / "atlas.csv")]}
    assert [folder_of(point, NETWORK) for point in Sweep.parse(config).points()] == [
        "runs/geometry=sphere+radius=1+alpha=-3+density=10+weight_sd=1+seed=1+replicate=0",
        "runs/network=atlas+alpha=-3+weight_sd=1+seed=1+replicate=0",
        "runs/network=atlas+alpha=-3+weight_sd=1+scale=20+seed=1+replicate=0",
    ]


def test_a_study_has_one_folder_however_its_name_was_typed():
    typed = ("Zo\u00eb 2", " Zoe\u0308\u00a02")
    assert {Sweep.parse({"study": name}).home for name in typed} == {"results/studies/Zo\u00eb 2"}


def test_an_axis_multiplies_only_the_points_that_it_applies_to():
    config = {"radius": 1, "alpha": [-2, -3], "decay_length": [1, 2, 3], "density": [5, 10]}
    assert len(list(Sweep.parse(config).points())) == 2 * 2
    assert Sweep.parse(config).idle_axes() == ["decay_length"]
    config |= {"law": ["power", "exponential"], "neuron_count": ["poisson", 9]}
    sweep = Sweep.parse(config | {"threshold": [1, 2], "keep": ["none", 0.1]})
    folders = [folder_of(point) for point in sweep.points()]
    assert len(set(folders)) == len(folders) == (2 + 3) * (2 + 1) * (2 + 1)
    assert not sweep.idle_axes() and folders[0] == (
        "runs/geometry=sphere+radius=1+law=exponential+neuron_count=9+weight_sd=1+seed=1+"
        "replicate=0/charge=500+charge_sd=0+beta=100+iterations=frozen/keep=0.1"
    )


def test_extra_networks_join_the_sweep_once_each():
    extras = [{"Radius": "2..4", "alpha": -3}, {"radius": 4}, {"law": "exponential", "radius": 9}]
    sweep = Sweep.parse({"radius": 2, "alpha": [-2, -3], "extra_networks": extras})
    expected = [(2, -3), (2, -2), (3, -3), (4, -3), (4, -2), (9, None)]
    for same in (sweep, Sweep.parse(users_config(sweep)), Sweep.restore(strict(sweep.config))):
        assert [(point["radius"], point.get("alpha")) for point in same.points()] == expected
    for mistake, message in [
        ({"beta": 1}, "extra_networks: unknown key 'beta'"),
        ({"radius": -1}, "extra_networks: radius"),
        ([282], "say what differs"),
        ({"radius": 1000}, "limit"),
    ]:
        with pytest.raises(InputError, match=message):
            Sweep.parse({"extra_networks": mistake})


def test_a_fixed_network_has_all_the_replicates():
    sweep = Sweep.parse({"radius": 1, "alpha": -3, "replicates": 3, "fixed_network": True})
    folders = [folder_of(point) for point in sweep.points()]
    assert list(sweep.loads[GRAPH]) == folders and len(sweep.loads[NETWORK]) == 1
    assert [point_of(folder)["replicate"] for folder in folders] == [0, 1, 2]
    assert folders[0] == folder_of(next(Sweep.parse({"radius": 1, "alpha": -3}).points()))


@pytest.mark.parametrize(
    ("config", "has_one"),
    [
        ({"radius": [3, 5], "beta": [1, 100], "keep": [0.1, None]}, True),
        ({"radius": 3}, False),
        ({"law": "exponential"}, False),
        ({"neuron_count": 100}, False),
        ({"threshold": 2}, False),
    ],
)
def test_which_sweeps_have_a_point_of_the_paper(config, has_one):
    assert Sweep.parse(config).has_paper_point == has_one
