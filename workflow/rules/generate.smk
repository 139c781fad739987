rule generate:
    """Place neurons and draw their synapses (Eq. 1)."""
    output:
        "results/{folder}/synapses.parquet",
        "results/{folder}/neurons.parquet",
    log:
        "results/logs/{folder}/generate.log",
    benchmark:
        "results/benchmarks/{folder}/generate.tsv"
    wildcard_constraints:
        folder=GENERATED,
    priority: jobs.priority
    group:
        jobs.group("generate", "networks")
    conda:
        ENVIRONMENT
    threads: jobs.threads("generate")
    resources:
        mem_mb=jobs.mem_mb("generate"),
        runtime=jobs.minutes("generate"),
    params:
        settings=jobs.settings(),
        code=code("generate"),
    shell:
        command("generate")


rule import_network:
    """Read a user's network, or wire their neurons."""
    output:
        "results/{folder}/synapses.parquet",
        "results/{folder}/neurons.parquet",
    log:
        "results/logs/{folder}/import_network.log",
    benchmark:
        "results/benchmarks/{folder}/import_network.tsv"
    wildcard_constraints:
        folder=IMPORTED,
    priority: jobs.priority
    group:
        jobs.group("import", "networks")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("import"),
        runtime=jobs.minutes("import"),
    params:
        settings=jobs.source("networks"),
        code=code("import_network"),
    shell:
        command("import_network")
