rule simulate:
    """Run the dynamics. A job that was cut short goes on from its saved state."""
    input:
        above("synapses", "neurons"),
    output:
        "results/{folder}/flow.parquet",
        "results/{folder}/charges.parquet",
        "results/{folder}/snapshots.parquet",
    log:
        "results/logs/{folder}/simulate.log",
    benchmark:
        "results/benchmarks/{folder}/simulate.tsv"
    wildcard_constraints:
        folder=RUN,
    priority: jobs.priority
    group:
        jobs.group("simulate", "short_runs")
    conda:
        ENVIRONMENT
    threads: jobs.threads("simulate")
    resources:
        mem_mb=jobs.mem_mb("simulate"),
        runtime=jobs.minutes("simulate"),
        busy_cores=busy_cores,
    params:
        settings=jobs.settings(),
        code=code("simulate"),
    shell:
        command("simulate")
