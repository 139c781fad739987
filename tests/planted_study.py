"""A study's folder, made of planted rows and plain pictures."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

import spikeflow
from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import AXES
from spikeflow.storage.schemas import CLAIMS, COMPARISON, FIT_BEST, PATH_LENGTHS, RUNS
from spikeflow.tables.claims import claim_rows
from spikeflow.tables.readable import write_csv
from spikeflow.tables.summary import summary_table
from test_tables import planted, points

NAME = "</script><b>x*_" + "long" * 20
ENDED = {"stop_reason": "frozen", "iterations_run": 10**7, "transfers": 9, "components": 1}
ENDED |= {"synapses": 400}


def plant(home, graphs=(), measures=lambda _: {}, tables=None, figures=(), files=None, **config):
    """`graphs` are points, and `tables` are any that do not follow from them."""
    runs = planted(graphs, lambda point: ENDED | measures(point))
    tables = {
        "runs": pa.Table.from_pandas(runs, RUNS),
        "summary": summary_table(runs),
        "claims": table_of(CLAIMS, claim_rows(runs, table_of(PATH_LENGTHS, []).to_pandas())),
    } | (tables or {})
    for folder in ("tables", "figures"):
        (home / folder).mkdir(parents=True)
    for stem, table in tables.items():
        pq.write_table(table, home / f"tables/{stem}.parquet")
        write_csv(home / f"tables/{stem}.csv", [table], table.schema)
    for name in figures:
        if name.endswith(".svg"):
            svg = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>'
            (home / "figures" / name).write_text(svg)
        else:
            Image.new("RGB", (2400, 300), "teal").save(home / "figures" / name)
    defaults = {axis.name: [axis.default] for axis in AXES}
    defaults |= {"replicates": 1, "seed": 77, "fixed_network": False, "study": None}
    defaults |= {"networks": {}, "compare": {}, "analyses": [], "exact_paths_up_to": 3000}
    description = {
        "spikeflow": spikeflow.__version__,
        "config": defaults | {"path_precision": 0.001} | config,
        "files": files or {},
        "versions": {"spikeflow": spikeflow.__version__, "numba": "0.1.2"},
        "command": f"snakemake --config 'compare={NAME}'",
    }
    (home / "study.json").write_text(json.dumps(description))
    return home


def plant_everything(home):
    """A sweep, the user's network, observed graphs and a fit, with markup for every name."""
    best = {"network": NAME, "group": NAME, "subjects": 1, "enough_edges": True}
    fits = [
        best | {"model": model, "eta": -2, "at_edge": edge, "ks_energy": energy}
        | {"ks_energy_low": energy - 0.02, "ks_energy_high": energy + 0.02}
        for model, energy, edge in (("spatial", 0.33, "eta"), ("matching", 0.3, None))
    ]  # fmt: skip
    observed = {"kind": "empirical", "network": NAME, "neurons": 90, "paths_exact": True}
    group = {"observed": {NAME: None}, "holdout": {}}
    return plant(
        home,
        points(radius=[3, 5], replicate=[0, 1]) + points(network=NAME, replicate=[0, 1]),
        lambda point: {"average_path_length": point.get("radius", 1) + point["replicate"] / 100},
        {"fit_best": table_of(FIT_BEST, fits), "comparison": table_of(COMPARISON, [observed])},
        ["overview.png", "overview.pdf", "overview_2.png", "fit_models.svg", "hubs.pdf"],
        {NAME: "0" * 64},
        replicates=2,
        networks={NAME: {"file": "data/<b>worm.csv", "weights": "signed"}},
        compare={NAME: {"file": NAME, "keep": 0.1}},
        fit={"atlas": {"source": {"file": "xyz.csv"}, "groups": {NAME: group}}},
        fit_models={
            "spatial": {"eta": [-4, -3.5, -3, -2.5, -2], "replicates": 10},
            "matching": {"eta": [-2], "gamma": [0.4], "replicates": 5},
        },
        fresh_runs=12,
    )
