rule import_graph:
    """Read a user's graph, to be measured without simulation."""
    output:
        "results/{folder}/graph.parquet",
        "results/{folder}/neurons.parquet",
    log:
        "results/logs/{folder}/import_graph.log",
    benchmark:
        "results/benchmarks/{folder}/import_graph.tsv"
    wildcard_constraints:
        folder=COMPARED,
    priority: jobs.priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("import"),
        runtime=jobs.minutes("import"),
    params:
        settings=jobs.source("compare"),
        code=code("import_graph"),
    shell:
        command("import_graph")


rule comparison:
    """Set the user's graphs beside the model's."""
    input:
        "results/tables/runs.parquet",
        jobs.of_graphs(*MEASURED, compared=True),
    output:
        "results/tables/comparison.parquet",
        "results/tables/comparison.md",
        report(
            "results/tables/comparison.html",
            caption="../report/comparison.rst",
            category="5. Comparison",
            labels={"content": "table"},
        ),
        report(
            "results/figures/comparison.png",
            caption="../report/comparison.rst",
            category="5. Comparison",
            labels={"content": "figure"},
        ),
        "results/figures/comparison.pdf",
    log:
        "results/logs/comparison.log",
    benchmark:
        "results/benchmarks/comparison.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("small"),
        runtime=jobs.minutes("small"),
    params:
        settings=lambda _: jobs.sweep_settings("compare"),
        code=code("comparison"),
    shell:
        command("comparison", "tables")
