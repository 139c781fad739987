rule extract:
    """Keep the synapses whose flow reaches the threshold."""
    input:
        above("flow"),
    output:
        "results/{folder}/graph.parquet",
    log:
        "results/logs/{folder}/extract.log",
    benchmark:
        "results/benchmarks/{folder}/extract.tsv"
    wildcard_constraints:
        folder=FLOW_GRAPH,
    priority: jobs.priority
    group:
        jobs.group("path_lengths", "short_measures", "measures")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("extract"),
        runtime=jobs.minutes("extract"),
    params:
        settings=jobs.settings(),
        code=code("extract"),
    shell:
        command("extract")


rule export:
    """Write a spike-flow graph as GraphML."""
    input:
        "results/{folder}/graph.parquet",
    output:
        "results/{folder}/graph.graphml",
    log:
        "results/logs/{folder}/export.log",
    benchmark:
        "results/benchmarks/{folder}/export.tsv"
    wildcard_constraints:
        folder=FLOW_GRAPH,
    priority: jobs.priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("export"),
        runtime=jobs.minutes("export"),
    params:
        settings=jobs.settings(),
        code=code("export"),
    shell:
        command("export")


rule graphml:
    """Export every graph of the sweep."""
    input:
        lambda _: jobs.of_graphs("graph.graphml"),
