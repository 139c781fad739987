"""What each column of each table means. tables/reference.py sets these beside the schemas.

A table's own meanings come before the shared ones. A name with an ending, such as `clustering_sd`,
needs no entry if its table explains that ending.
"""

from spikeflow.basics.parameters import AXES

SHARED = {
    "network": "the name of one of your files; missing for a generated network",
    **{axis.name: axis.meaning for axis in AXES},
    "seed": "the config's seed, the root of every random stream",
    "replicate": "the number of the replicate, from 0",
    "replicates": "the number of replicates",
    # nodes
    "node": "the node's number, from 0",
    "label": "its name in your file",
    **{axis: f"its {axis} coordinate" for axis in "xyz"},
    "degree": "its number of edges",
    "source": "the lower-numbered end",
    "target": "the higher-numbered end",
    # networks and runs
    "neurons": "N, the number of neurons",
    "synapses": "the number of synapses in the structural network, used or not",
    "iterations_run": "the moves proposed so far",
    "transfers": "the moves accepted so far",
    "energy": "the energy of Eq. 2",
    "charged": "the number of neurons that hold charge",
    "stop_reason": "`frozen`, `iterations` (the number asked for) or `limit` (still not frozen)",
    # graphs
    "edges": "the number of edges",
    "edge_density": "the share of all pairs that are edges, 2E / (N(N − 1)) for E edges",
    "components": "the number of connected components, of which a single node is one",
    "largest_component": "the number of nodes in the largest component",
    "reachable_share": "the share of ordered pairs of distinct nodes that have a path",
    "paths_exact": "true if paths were followed from all nodes, and false if from a sample",
    "path_sources": "the number of nodes that paths were followed from",
    "average_path_length": "the mean number of edges in a shortest path, over reachable pairs",
    "average_path_length_low": "the lower end of its 95% interval; equal to it if paths are exact",
    "average_path_length_high": "the upper end of that interval",
    "diameter": "the length of the longest shortest path; missing unless its bounds meet",
    "diameter_lower": "a proven lower bound on the diameter",
    "diameter_upper": "a proven upper bound on the diameter",
    "diameter_source": "one end of a path as long as the lower bound",
    "diameter_target": "the other end of that path",
    "mean_eccentricity": "the mean of each node's greatest distance to one that it can reach; "
    "missing if paths were sampled",
    "clustering": "the mean clustering coefficient (Eq. 4), counting 0 below degree 2",
    "clustering_closed": "the paper's clustering, in which a node is its own neighbour",
    "triangles": "the number of triangles",
    "length": "a path length, in edges; 0 stands for the self-pairs",
    "pairs": "the number of ordered pairs at that length; an estimate if paths were sampled",
    "nulls": "the number of nulls, which are random graphs with the same degrees",
}

_FIT = {
    "network": "the name of the observed graph, or of the group",
    "group": "the entry of `fit` that it belongs to, at one value of `keep` or `threshold`",
    "subject": "its subject, in a cohort; missing in the row of a whole group",
    "model": "`spike_flow`, `thinned`, `spatial` or `matching`",
    "eta": "η, the exponent of distance in the `spatial` and `matching` models",
    "gamma": "γ, the exponent of the matching index in the `matching` model",
    "edges": "the number of edges in the model's graph",
    "observed_edges": "the number of edges in the observed graph",
    "ks_degree": "the Kolmogorov–Smirnov (KS) statistic between the two graphs' degrees",
    "ks_clustering": "the KS statistic between their nodes' clustering coefficients",
    "ks_betweenness": "the KS statistic between their nodes' betweenness",
    "ks_edge_length": "the KS statistic between their edges' straight-line lengths",
    "ks_energy": "the greatest of the four statistics, from 0 to 1; lower is better",
}
_INTERVAL = {
    "*_low": "the lower end of the 95% interval of `*`",
    "*_high": "the upper end of the 95% interval of `*`",
}
_OVER_REPLICATES = {"*_sd": "the standard deviation of `*` over replicates"}
_PERCOLATION = {
    "critical_threshold": "the θ at which the susceptibility peaks",
    "critical_kept_share": "the share of synapses kept at the critical θ",
    "critical_giant_share": "the share of neurons in the largest component at the critical θ",
    "critical_susceptibility": "the height of the susceptibility's peak",
    "half_threshold": "the least θ at which the largest component has under half of the neurons",
    "thinned_critical_kept_share": "the share of synapses kept where random thinning has its peak",
}
_COMMUNITIES = {
    "modularity": "Newman's modularity of the graph's partition",
    "communities": "the number of communities in the graph, of which an isolated node is one",
    "isolated": "the number of nodes without an edge",
    "null_modularity": "the mean modularity of the nulls",
}

OWN: dict[str, dict[str, str]] = {
    "runs": {
        "flow_synapses": "the edges of the spike-flow graph, which the measures below describe",
        "enough_edges": "with `keep`: false if fewer synapses carried flow than were to be kept",
        "network_seed": "the seed with which `sf.generate` repeats the network",
        "run_seed": "the seed with which `sf.simulate` repeats the run",
        "folder": "where the graph is stored, under `results/`; `sf.load` opens it",
    },
    "path_lengths": {"share": "their share of all N² ordered pairs"},
    "summary": {
        "measure": "the name of a column of `runs`",
        "replicates": "the number of replicates that have a value",
        "mean": "the mean over them",
        "sd": "their standard deviation",
        "ci_low": "the lower end of Student's 95% interval for the mean; missing for one value",
        "ci_high": "the upper end of that interval",
        "estimated": "whether the mean rests on sampled paths",
    },
    "table1": {
        "radius": "the radius that holds the paper's number of neurons",
        "paper_neurons": "the paper's number of neurons",
        "paper_synapses": "the paper's number of synapses",
        "synapses": "the number of edges in the spike-flow graph",
        "paper_edge_density": "what the paper prints as the average degree",
        "paper_clustering": "the paper's clustering coefficient",
    },
    "claims": {
        "claim": "a statement of the paper",
        "paper": "the paper's value",
        "measured": "this sweep's value",
        "tolerance": "how close the two must be",
        "verdict": "`holds`, `differs` or `not covered by this sweep`",
    },
    "comparison": {
        "kind": "`empirical` for one of your graphs, or `model`",
        "subject": "the graph's subject, in a cohort",
        "weight_threshold": "the `threshold` with which your file was read",
    },
    "timings": {
        "stage": "the step of the workflow",
        "seconds": "the time that it took by the clock",
        "cpu_seconds": "its CPU time",
        "peak_mb": "the peak memory of its job so far, in MB",
    },
    "scaling": {
        "stage": "`dynamics` (Fig. 6) or `paths` (Fig. 7)",
        "threads": "the number of threads used",
        "cores": "the number of CPU cores that were available",
        "seconds": "the least time of several trials",
        "per_second": "the iterations, or the ordered pairs, done in a second",
    },
    "fit": _FIT,
    "fit_best": _FIT
    | _INTERVAL
    | {
        "subjects": "the number of observed graphs that the row is about",
        "at_edge": "the parameters whose best value is the first or last of the grid",
        "enough_edges": "false if a fresh run had fewer edges to offer than the observed graph",
        "grid_ks_energy": "the mean by which the point was chosen, and which is therefore too low",
        "fresh_runs": "the number of new runs at the best point; the statistics are their means",
        "holdout_ks_energy": "the KS energy of the same runs against the held-out graphs",
        "floor_ks_energy": "the KS energy of the observed graphs against the held-out ones",
    },
    "fit_distributions": {
        "group": _FIT["group"],
        "source": "`observed`, `holdout`, or the model whose values these are",
        "statistic": "`degree`, `clustering`, `betweenness` or `edge_length`",
        "share": "a share of the nodes or edges, from 0 to 1",
        "value": "the quantile at that share, over all graphs of the source",
    },
    "small_world": {
        "graph": "`observed` for the graph itself, or the null `random`, `rewired` or `thinned`",
        "samples": "the number of graphs that the row's measures are the mean of",
        "efficiency": "global efficiency: the mean of 1 / path length, with 0 for no path",
        "clustering_ratio": "the graph's clustering over the null's",
        "path_ratio": "the graph's average path length over the null's; missing if their reachable "
        "shares differ by over a tenth",
        "efficiency_ratio": "the graph's efficiency over the null's",
        "sigma": "the small-world index σ, `clustering_ratio` / `path_ratio`",
        "sigma_efficiency": "`clustering_ratio` · `efficiency_ratio`, which counts all pairs",
        "*_sd": "the standard deviation of `*` over the null's samples",
    },
    "directed": {
        "quantity": "`path_length`, `in_degree` or `out_degree`",
        "value": "a value of that quantity",
        "count": "the number of ordered pairs, or of nodes, with that value",
        "share": "their share of all N² pairs, or of all nodes",
        "edges": "the number of directed edges. This and the columns below are of the whole graph",
        "reciprocity": "the share of edges whose reverse is an edge too",
        "strong_components": "the number of groups in which every node can reach every other",
        "largest_strong_component": "the number of nodes in the largest of them",
    },
    "degrees": {
        "quantity": "`degree`, `charge_received` or `final_charge`; the last has no fit",
        "value": "a value of that quantity",
        "neurons": "the number of nodes with that value",
        "share": "their share of all nodes",
        "mean_support": "their mean support, which is minus the sum of a neuron's weights",
        "exponent": "the exponent of the power law that was fitted to the quantity's tail",
        "exponent_se": "its standard error, which includes the choice of cut-off",
        "cut_off": "the value at which the tail begins",
        "tail_neurons": "the number of nodes in the tail",
        "ks_distance": "the Kolmogorov–Smirnov distance between the tail and the law",
        "lognormal_log_ratio": "the power law's log-likelihood less a log-normal's; at most 0",
        "lognormal_p": "the chance of so great a gain for the log-normal under a true power law",
        "truncated_log_ratio": "the power law's log-likelihood less a truncated power law's",
        "truncated_p": "the chance of so great a gain for the truncated law under a true power law",
    },
    "cores": {
        "k": "the least degree within the k-core",
        "shell_neurons": "the number of nodes in the k-core and in no deeper one",
        "core_neurons": "the number of nodes in the k-core",
        "core_share": "their share of all nodes",
    },
    "assortativity": {
        "degree": "a degree that occurs, from 1",
        "neurons": "the number of nodes of that degree",
        "mean_neighbour_degree": "the mean degree of their neighbours",
        "assortativity": "Newman's coefficient for the graph: the correlation of the degrees at "
        "an edge's ends; missing if all degrees are equal",
    },
    "spectrum": {
        "rank": "the eigenvalue's place; 1 is the largest",
        "eigenvalue": "an eigenvalue of the matrix of flows, or of ones for an observed graph",
    },
    "resilience": {
        "removal": "`random`, or `hubs` for the highest degrees first",
        "removed_share": "the share of the nodes that was to be removed",
        "removed": "the number removed. The measures below are of what is left",
        "giant_share": "the largest component's share of all nodes, the removed included",
    },
    "evolution": {
        "snapshot": "the number of the snapshot, from 0",
        "iterations_per_charge": "`iterations_run` over the total charge",
        "energy_per_charge": "`energy` over the total charge",
        "acceptance_rate": "the share of moves accepted since the snapshot before",
        "charged_share": "the share of neurons that hold charge",
        "synapses_used": "the synapses that have carried charge. The measures below are of them",
        "used_share": "their share of all synapses",
    },
    "betweenness": {
        "betweenness": "the sum, over pairs of other nodes, of the share of their shortest paths "
        "that pass through it; each pair counts once",
        "betweenness_se": "the standard error of an estimate; 0 if exact",
        "betweenness_share": "`betweenness` over the number of pairs of other nodes",
        "exact": "false if the values were estimated from a sample of sources",
        "sources": "the number of nodes searched from, among those that have an edge",
    },
    "communities": _COMMUNITIES
    | {
        "community": "numbered from 0 by falling size; numbers do not match between graphs",
        "participation": "1 − Σ (share of the node's edges that go to a community)²; 0 if all go "
        "to one, and missing for an isolated node",
        "within_module_z": "the node's edges within its community, as a z-score among its members "
        "(with the population's standard deviation); missing if all have as many",
        "null_sd": "the standard deviation of the nulls' modularity",
    },
    "communities_summary": _COMMUNITIES
    | _OVER_REPLICATES
    | {"participation": "the mean participation of a graph's nodes"},
    "rich_club": {
        "k": "the club is the nodes of degree above k",
        "nodes": "the number of nodes in the club",
        "edges": "the number of edges among them",
        "phi": "the share of the club's pairs that are joined",
        "null_phi": "the mean `phi` of the nulls",
        "null_sd": "its standard deviation over the nulls",
        "null_low": "the lower end of their middle 95%; with 40 nulls or fewer, their least",
        "null_high": "the upper end of their middle 95%; with 40 nulls or fewer, their greatest",
        "normalised": "`phi` / `null_phi`",
        "p": "(1 + the nulls with at least this `phi`) / (1 + `nulls`), not corrected for many k",
    },
    "hubs": _OVER_REPLICATES
    | {
        "degree": "the mean number of its synapses in the network, used or not",
        "charge_received": "the mean number of units that arrived over its synapses in a run",
        "charge_received_median": "the median of that number over replicates",
        "final_charge": "the mean charge that it held at the end",
        "charged_share": "the share of replicates in which it ended with charge",
        "rank": "the rank of its mean charge received; 1 is the greatest, and ties share a mean",
        "rank_sd": "the standard deviation of its rank in single runs",
        "top_share": "the share of replicates in which it was in the top tenth",
        "expected_from_degree": "the charge received that its degree suggests, from a straight "
        "line through log(1 + charge received) against log degree",
        "residual": "log₂ of (1 + received) / (1 + expected); 1 is twice what its degree suggests",
        "first_run": "its charge received in the first replicate",
        "second_run": "its charge received in the second replicate",
        "*_low": "the lower end of the middle 95% of `*` in single runs",
        "*_high": "the upper end of the middle 95% of `*` in single runs",
    },
    "hubs_summary": {
        "same_neurons": "whether the replicates have the same nodes, and so can be compared",
        "stability": "Spearman's correlation of charge received in two runs, over all their pairs",
        "stability_beyond_degree": "the same, once the part that follows degree is taken from "
        "each run's ranks",
        "reliability": "the correlation to expect between the mean and that of as many new runs, "
        "estimated from halves of the runs by the Spearman–Brown formula",
        "degree_spearman_single": "the mean correlation of degree with one run's charge received",
        "degree_spearman_mean": "the correlation of degree with the mean charge received",
    },
    "percolation": _PERCOLATION
    | {
        "threshold_scanned": "θ; the graph has the synapses whose two-way flow is at least this",
        "kept_share": "their share of the structural network's synapses",
        "susceptibility": "Σ s(s − 1) / N over the sizes s of all components but the largest",
        "thinned_largest_component": "`largest_component` after random thinning to as many edges",
        "thinned_components": "`components` after random thinning",
        "thinned_susceptibility": "`susceptibility` after random thinning",
        "neurons": "N. This and the columns below are the same in all rows of a run",
    },
    "percolation_summary": _PERCOLATION
    | _OVER_REPLICATES
    | _INTERVAL
    | {"critical_replicates": "the number of replicates that have a critical θ"},
    "growth": _INTERVAL
    | {
        "growth_law": "`logarithm`, `power_of_logarithm` or `power_law`",
        "sizes": "the number of sizes fitted",
        "least_neurons": "the smallest of them, in neurons",
        "most_neurons": "the largest of them, in neurons",
        "level": "the fitted average path length L at the largest size",
        "slope": "dL / d ln N at the largest size",
        "exponent": "Δ of the power of the logarithm, or c of the power law",
        "exponent_in_log_neurons": "the Δ that ln N gives in place of ln R",
        "misfit": "the standard deviation of the residuals, relative to L",
        "noise": "the typical standard error of a size's mean, relative to L",
        "lack_of_fit_p": "the chance of so bad a fit if noise were its only cause",
        "forecast_error": "the relative root-mean-square error at the largest third of the sizes, "
        "of a fit to the others",
        "outdone": "whether another law fits clearly better and also halves the forecast error",
        "verdict": "for the series: the law that its sizes follow, or `undecided`",
        "reason": "the grounds for the verdict",
        "sizes_left_out": "the number of sizes left out as disconnected or too small",
        "predicted_law": "the law that theory gives for very large networks",
        "predicted_exponent": "the exponent that theory gives, in the row of that law",
    },
    "synapses": {"weight": "the synapse's weight w"},
    "flow": {
        "forward": "the units sent from source to target",
        "backward": "the units sent from target to source",
        "first_used": "the first row of `snapshots` by which the synapse had carried charge",
    },
    "charges": {"charge": "the neuron's final charge"},
    "graph": {"flow": "the units sent, both directions added; missing in a compared graph"},
    "directions": {"source": "the node that the edge leaves", "target": "the node that it enters"},
    "eccentricity": {
        "eccentricity": "the node's greatest distance to one within reach; −1 if it was no source"
    },
    "triangles": {"triangles": "the number of triangles that it belongs to"},
}


def meaning_of(table: str, column: str) -> str:
    """Raises KeyError for a column that has none."""
    known = SHARED | OWN.get(table, {})
    stem, _, ending = column.rpartition("_")
    if column not in known and stem in known and f"*_{ending}" in known:
        return known[f"*_{ending}"].replace("*", stem)
    return known[column]
