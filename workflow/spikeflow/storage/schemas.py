"""The schema of every Parquet file. An analysis adds its own columns to POINT."""

import pyarrow as pa

from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, columns
from spikeflow.basics.parameters import AXES

FORMAT_VERSION = 1

# An axis that mixes numbers with a word, as `iterations` does, is stored as text. A word
# for "not set", such as `poisson`, is a missing value.
_AXIS_TYPES = {
    axis.name: FLOAT
    if axis.kind.number is float
    else TEXT
    if any(axis.kind.words.values())
    else INT
    for axis in AXES
}
AXIS_COLUMNS = columns(network=TEXT, **_AXIS_TYPES)
POINT = columns(AXIS_COLUMNS, seed=INT, replicate=INT)

# The files of one network, run or graph. A synapse is listed once, with source < target, in order.
_PAIR = columns(source=pa.int32(), target=pa.int32())
NEURONS = columns(label=TEXT, x=FLOAT, y=FLOAT, z=FLOAT)
SYNAPSES = columns(_PAIR, weight=FLOAT)
CHARGES = columns(charge=INT)
FLOW = columns(_PAIR, forward=INT, backward=INT, first_used=pa.uint8())
SNAPSHOTS = columns(iterations_run=INT, transfers=INT, energy=FLOAT, charged=INT, stop_reason=TEXT)
EDGES = columns(_PAIR, flow=INT)
DIRECTIONS = _PAIR  # of a compared graph, from source to target; empty if it is undirected
LENGTHS = columns(length=INT, pairs=INT)
ECCENTRICITY = columns(eccentricity=pa.int32())
_REACH = columns(
    components=INT,
    largest_component=INT,
    reachable_share=FLOAT,
    paths_exact=BOOL,
    path_sources=INT,
    average_path_length=FLOAT,
    average_path_length_low=FLOAT,
    average_path_length_high=FLOAT,
)
_BOUNDS = columns(diameter_lower=INT, diameter_upper=INT, diameter_source=INT, diameter_target=INT)
PATHS = columns(_REACH, _BOUNDS)
DIAMETER = columns(columns(diameter=INT), _BOUNDS, mean_eccentricity=FLOAT)
TRIANGLES = columns(degree=INT, triangles=INT)
CLUSTERING = columns(clustering=FLOAT, clustering_closed=FLOAT, triangles=INT)

# The tables of a sweep.
MEASURES = columns(columns(edge_density=FLOAT), _REACH, DIAMETER, CLUSTERING)
RUNS = columns(
    POINT,
    columns(neurons=INT, synapses=INT, flow_synapses=INT, enough_edges=BOOL),
    SNAPSHOTS,
    MEASURES,
    network_seed=INT,
    run_seed=INT,
    folder=TEXT,
)
PATH_LENGTHS = columns(POINT, columns(neurons=INT), LENGTHS, share=FLOAT, paths_exact=BOOL)
SUMMARY = columns(
    AXIS_COLUMNS,
    measure=TEXT,
    replicates=INT,
    mean=FLOAT,
    sd=FLOAT,
    ci_low=FLOAT,
    ci_high=FLOAT,
    estimated=BOOL,
)
TABLE1 = columns(
    radius=FLOAT,
    paper_neurons=INT,
    neurons=FLOAT,
    paper_synapses=INT,
    synapses=FLOAT,
    paper_edge_density=FLOAT,
    edge_density=FLOAT,
    paper_clustering=FLOAT,
    clustering_closed=FLOAT,
    clustering=FLOAT,
    replicates=INT,
)
CLAIMS = columns(claim=TEXT, paper=FLOAT, measured=FLOAT, tolerance=TEXT, verdict=TEXT)
COMPARISON = columns(
    columns(kind=TEXT),
    POINT,
    columns(neurons=INT, edges=INT),
    MEASURES,
    subject=TEXT,
    weight_threshold=FLOAT,
)
TIMINGS = columns(POINT, stage=TEXT, seconds=FLOAT, cpu_seconds=FLOAT, peak_mb=FLOAT)
SCALING = columns(stage=TEXT, neurons=INT, threads=INT, cores=INT, seconds=FLOAT, per_second=FLOAT)

# A fit's files hold one model on one atlas, and a study's tables hold all.
_KS = columns(ks_degree=FLOAT, ks_clustering=FLOAT, ks_betweenness=FLOAT, ks_edge_length=FLOAT)
_SCORE = columns(columns(edges=INT, observed_edges=INT), _KS, ks_energy=FLOAT)
FITTED_GRAPH = columns(network=TEXT, group=TEXT, subject=TEXT)
FIT_POINT = columns(columns(model=TEXT), AXIS_COLUMNS.remove(0), eta=FLOAT, gamma=FLOAT)
FIT_SCORES = columns(columns(point=INT, replicate=INT, graph=INT), _SCORE)
FIT = columns(FITTED_GRAPH, FIT_POINT, columns(seed=INT, replicate=INT), _SCORE)
FIT_BEST = columns(
    columns(FITTED_GRAPH, subjects=INT),
    columns(FIT_POINT, at_edge=TEXT, enough_edges=BOOL, grid_ks_energy=FLOAT, fresh_runs=INT),
    columns(ks_energy=FLOAT, ks_energy_low=FLOAT, ks_energy_high=FLOAT),
    _KS,
    holdout_ks_energy=FLOAT,
    holdout_ks_energy_low=FLOAT,
    holdout_ks_energy_high=FLOAT,
    floor_ks_energy=FLOAT,
)
FIT_DISTRIBUTIONS = columns(group=TEXT, source=TEXT, statistic=TEXT, share=FLOAT, value=FLOAT)
