# A job does one stage for a batch of points: those that its order lists. It stores their results
# under results/, and leaves a receipt. sweep/stages.py declares the files that a stage reads and
# writes.


wildcard_constraints:
    batch="(runs|compare|fits|batches|machine).*",


rule generate:
    """Place neurons and draw their synapses (Eq. 1)."""
    input:
        undated(jobs.before_batch),
        order=ancient(f"{JOBS}/{{batch}}/{{stage}}.order"),
    output:
        f"{JOBS}/{{batch}}/{{stage}}.done",
    log:
        "results/logs/{batch}/{stage}.log",
    benchmark:
        "results/benchmarks/{batch}/{stage}.tsv"
    wildcard_constraints:
        stage="generate",
    priority: jobs.priority
    conda:
        ENVIRONMENT
    threads: jobs.threads
    resources:
        mem_mb=jobs.mem_mb,
        runtime=jobs.minutes,
        busy_cores=busy_cores,
    shell:
        COMMAND


# Read a user's network, or wire their neurons.
use rule generate as import_network with:
    wildcard_constraints:
        stage="import_network",


# Read a user's graph, to be measured without simulation.
use rule generate as import_graph with:
    wildcard_constraints:
        stage="import_graph",


# Run the dynamics. A run that was cut short goes on from its saved state.
use rule generate as simulate with:
    wildcard_constraints:
        stage="simulate",


# Keep the synapses whose flow reaches the threshold.
use rule generate as extract with:
    wildcard_constraints:
        stage="extract",


# Count the pairs at each distance.
use rule generate as path_lengths with:
    wildcard_constraints:
        stage="path_lengths",


# Report the diameter and a pair that attains it.
use rule generate as diameter with:
    wildcard_constraints:
        stage="diameter",
    localrule: True


# Count triangles, for both clustering coefficients.
use rule generate as clustering with:
    wildcard_constraints:
        stage="clustering",


# Run one of the analyses.
use rule generate as analyse with:
    wildcard_constraints:
        stage=ANALYSIS,


# Score a model against observed graphs over its grid, and its best points again on fresh runs.
use rule generate as fit with:
    wildcard_constraints:
        stage="fit",


# Write spike-flow graphs as GraphML.
use rule generate as export with:
    wildcard_constraints:
        stage="export",


# Time two fixed jobs. Taking every core keeps other jobs from running meanwhile.
use rule generate as scaling with:
    wildcard_constraints:
        stage="scaling",
    threads: jobs.cores
