"""What each analysis does, for a paper's Methods."""

_SAMPLED = "with paths from sampled sources in graphs of over 20,000 nodes"
ANALYSES = {
    "small_world": "To test for a small world, clustering, path length and global efficiency were "
    "divided by their means over five samples of each null: a random graph with as many edges, a "
    "degree-preserving rewiring and, for a simulated graph, its structural network thinned at "
    f"random to as many edges ({_SAMPLED}).",
    "directed": "Path lengths, degrees and reciprocity were also measured in directed graphs, in "
    "which each direction of a connection counts on its own.",
    "evolution": "Each run, and the graph of the synapses that it had used so far, was measured at "
    f"logarithmically spaced iterations ({_SAMPLED}).",
    "degrees": "Discrete power laws were fitted by maximum likelihood to the tails of degree and, "
    "in simulations, of charge received, and compared with a truncated power law and a log-normal "
    "by likelihood ratios (Clauset, Shalizi and Newman 2009).",
    "cores": "Graphs were decomposed into k-cores (Batagelj and Zaveršnik 2003).",
    "assortativity": "Assortativity is the correlation of the degrees at the two ends of an edge.",
    "spectrum": "We computed up to 30 of the largest eigenvalues of each graph's symmetric matrix, "
    "whose entries in a spike-flow graph are the flows.",
    "resilience": "To measure resilience, up to 95% of the nodes were removed, at random or by "
    "falling degree in the intact graph, and the largest component and the remaining graph were "
    f"measured ({_SAMPLED}).",
    "betweenness": "Each node's betweenness was computed over shortest paths (Brandes 2001).",
    "communities": "Communities were found by maximising modularity at resolution 1 with the "
    "Louvain method (Blondel et al. 2008), as the best of 1 to 16 searches, and compared with "
    "those of 1 to 10 degree-preserving rewirings; larger graphs had fewer of each. Nodes were "
    "described by participation and within-module degree (Guimerà and Amaral 2005).",
    "rich_club": "The rich-club coefficient at each degree was divided by its mean over 3 to 1,000 "
    "degree-preserving rewirings, fewer for larger graphs (Colizza et al. 2006); its p values are "
    "not corrected for the many degrees.",
    "hubs": "Hubs were ranked by the charge that they received during a run. Spearman's "
    "correlation measured how well that order follows degree and, where replicates share their "
    "neurons, how well they agree.",
    "percolation": "For percolation, the components were found at every distinct flow threshold, "
    "and in the structural network thinned at random to as many synapses. The critical threshold "
    "is that of greatest susceptibility, the sum of s(s − 1)/N over the sizes s of all components "
    "but the largest, for N neurons.",
    "growth": "The average path length was fitted against size by a logarithm, a power of the "
    "logarithm, as long-range percolation predicts for some exponents (Biskup 2004), and a power "
    "law. Fits minimised the squared relative errors of each size's mean, with 95% intervals from "
    "a jackknife over five blocks of sizes, and were compared by their residuals and their "
    "forecasts of the largest third of the sizes.",
}
