"""The title and caption of each figure and table, for the study's page and Snakemake's report."""

import re
from typing import NamedTuple


class Caption(NamedTuple):
    """A title, and sentences that say what is shown."""

    title: str
    text: str


# In the order of the page.
FIGURES = {
    "fit_models": Caption(
        "The models side by side",
        "The KS energy of each model at its best point, from fresh runs. Lower is better. The "
        "floor, if data were held out, is the distance between the observed graphs and those.",
    ),
    "fit_landscapes": Caption(
        "Energy landscapes",
        "The KS energy of each model over its grid of parameters, with the best point marked.",
    ),
    "fit_distributions": Caption(
        "The fitted distributions",
        "The four distributions that the KS energy compares: observed, and from each model at its "
        "best point.",
    ),
    "overview": Caption(
        "Overview of the sweep",
        "The main measures of the spike-flow graphs: as curves if one number is swept, as heat "
        "maps for two long axes, and as a value for each network if no number varies.",
    ),
    "comparison": Caption(
        "Observed graphs",
        "The observed graphs and any spike-flow graphs of the sweep, measured by the same code and "
        "drawn against edge density. The subjects of a cohort form a group, and the legend gives "
        "each number of nodes N.",
    ),
    "fig1_subgraph": Caption(
        "Fig. 1: the greatest flows",
        "The synapses of one graph that carried the most charge. The area of a neuron shows the "
        "flow through it in this subgraph.",
    ),
    "fig2_path_lengths": Caption(
        "Fig. 2: path lengths",
        "The distribution of shortest path lengths. Length 0 is a neuron paired with itself, and "
        "unreachable pairs count in the total.",
    ),
    "fig3_path_lengths_log": Caption(
        "Fig. 3: path lengths on a logarithmic scale",
        "The distribution of shortest path lengths. Of the generated networks, it shows those "
        "nearest to the paper's 43,000 neurons and α = −3.5.",
    ),
    "fig4_average_path_length": Caption(
        "Fig. 4: average path length",
        "The average path length over reachable pairs, against the number of neurons or, if the "
        "sweep is mainly of something else, against that.",
    ),
    "fig5_diameter": Caption(
        "Fig. 5: diameter",
        "The longest shortest path between reachable pairs, against the number of neurons or, if "
        "the sweep is mainly of something else, against that.",
    ),
    "fig6_dynamics_scaling": Caption(
        "Fig. 6: the dynamics on several threads",
        "Time and throughput of the dynamics against threads, for the first 25 million iterations "
        "at radius 10 (the best of two runs), on the machine that ran the workflow.",
    ),
    "fig7_paths_scaling": Caption(
        "Fig. 7: path lengths on several threads",
        "Time and throughput of the path lengths against threads, for a fixed job on the machine "
        "that ran the workflow.",
    ),
    "small_world": Caption(
        "Small world",
        "Clustering and global efficiency over those of random graphs, and their product σ. "
        "Against a randomly thinned network, a ratio of 1 means that the dynamics adds nothing to "
        "the geometry.",
    ),
    "directed": Caption(
        "Direction",
        "Path lengths and degrees of the directed graph. A spike-flow graph has an edge from u to "
        "v if u sent v at least θ units.",
    ),
    "evolution": Caption(
        "Evolution",
        "The run, and the graph of the synapses used so far, at log-spaced iterations.",
    ),
    "degrees": Caption(
        "Degrees",
        "The tail of the degrees and, for simulated graphs, of the charge that neurons received.",
    ),
    "cores": Caption("Cores", "The share of nodes in each k-core."),
    "assortativity": Caption(
        "Assortativity",
        "The mean degree of a node's neighbours against its own, and the correlation of degrees "
        "across edges.",
    ),
    "spectrum": Caption(
        "Spectrum",
        "The largest eigenvalues of each graph's symmetric matrix. In a spike-flow graph, its "
        "entries are the flows that reach the threshold.",
    ),
    "resilience": Caption(
        "Resilience",
        "The giant component and the average path length as nodes are removed, at random or hubs "
        "first.",
    ),
    "betweenness": Caption(
        "Betweenness",
        "How many shortest paths pass through each node: its distribution, and against the node's "
        "degree.",
    ),
    "communities": Caption(
        "Communities",
        "The modularity of each graph's communities beside that of rewired graphs, and how its "
        "nodes take part in them.",
    ),
    "rich_club": Caption(
        "Rich club",
        "How densely the nodes above each degree are joined, beside rewired graphs with the same "
        "degrees.",
    ),
    "hubs": Caption(
        "Hubs",
        "The neurons or regions that receive most charge, how well replicates agree on them, and "
        "how much their degree explains.",
    ),
    "percolation": Caption(
        "Percolation",
        "How the graph falls apart as the threshold rises, beside the structural network thinned "
        "at random.",
    ),
    "growth": Caption(
        "Growth of paths", "Average path length against size, with three laws fitted to it."
    ),
}
TABLES = {
    "fit_best": Caption(
        "The best point of each model",
        "The KS energy runs from 0 to 1, and lower is better. It is the mean of fresh runs at the "
        "model's best point, with Student's 95% interval in brackets.",
    ),
    "claims": Caption(
        "The paper's claims",
        "Each quantitative claim of the paper, the value measured in this sweep, the tolerance, "
        "and the verdict that follows. Only runs at the paper's own settings count.",
    ),
    "table1": Caption(
        "Table 1 of the paper",
        "Spike-flow graphs at the paper's settings and α = −2.5, as means over replicates, beside "
        "the paper's values. The paper calls a graph's edges synapses. Closed clustering counts "
        "each neuron as its own neighbour, which is the reading that reproduces the paper. A blank "
        "is a point outside this sweep.",
    ),
    "summary": Caption(
        "Summary of the sweep",
        "A row for each point, with the mean of each measure over its replicates.",
    ),
    "comparison": Caption(
        "Observed graphs",
        "The observed graphs, measured by the same code as the spike-flow graphs. Paths are "
        "between reachable pairs of nodes.",
    ),
}


def figure_caption(stem: str) -> Caption:
    """Any figure that is not built in is of a user's measure."""
    if page := re.fullmatch(r"overview_(\d+)", stem):
        title, text = FIGURES["overview"]
        return Caption(f"{title}, page {page[1]}", text)
    own = Caption(stem, "The values that this study's own measure of that name returned.")
    return FIGURES.get(stem, own)
