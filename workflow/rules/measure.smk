rule path_lengths:
    """Count the pairs at each distance."""
    input:
        "results/{folder}/graph.parquet",
    output:
        "results/{folder}/lengths.parquet",
        "results/{folder}/eccentricity.parquet",
        "results/{folder}/paths.parquet",
    log:
        "results/logs/{folder}/path_lengths.log",
    benchmark:
        "results/benchmarks/{folder}/path_lengths.tsv"
    wildcard_constraints:
        folder=ANY_GRAPH,
    priority: jobs.priority
    group:
        jobs.group("path_lengths", "short_measures", "measures")
    conda:
        ENVIRONMENT
    threads: jobs.threads("path_lengths")
    resources:
        mem_mb=jobs.mem_mb("path_lengths"),
        runtime=jobs.minutes("path_lengths"),
        busy_cores=busy_cores,
    params:
        settings=jobs.settings("exact_paths_up_to", "path_precision"),
        code=code("path_lengths"),
    shell:
        command("path_lengths")


rule diameter:
    """Report the diameter and a pair that attains it."""
    input:
        "results/{folder}/paths.parquet",
        "results/{folder}/eccentricity.parquet",
    output:
        "results/{folder}/diameter.parquet",
    log:
        "results/logs/{folder}/diameter.log",
    benchmark:
        "results/benchmarks/{folder}/diameter.tsv"
    wildcard_constraints:
        folder=ANY_GRAPH,
    priority: jobs.priority
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("small"),
        runtime=jobs.minutes("small"),
    params:
        settings=jobs.settings(),
        code=code("diameter"),
    shell:
        command("diameter")


rule clustering:
    """Count triangles, for both clustering coefficients."""
    input:
        "results/{folder}/graph.parquet",
    output:
        "results/{folder}/clustering.parquet",
        "results/{folder}/triangles.parquet",
    log:
        "results/logs/{folder}/clustering.log",
    benchmark:
        "results/benchmarks/{folder}/clustering.tsv"
    wildcard_constraints:
        folder=ANY_GRAPH,
    priority: jobs.priority
    group:
        jobs.group("path_lengths", "short_measures", "measures")
    conda:
        ENVIRONMENT
    threads: jobs.threads("clustering")
    resources:
        mem_mb=jobs.mem_mb("clustering"),
        runtime=jobs.minutes("clustering"),
    params:
        settings=jobs.settings(),
        code=code("clustering"),
    shell:
        command("clustering")
