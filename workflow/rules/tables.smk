MEASURED = [
    "graph.parquet",
    "lengths.parquet",
    "paths.parquet",
    "diameter.parquet",
    "clustering.parquet",
]


rule gather:
    """Gather the sweep into tables, and judge the claims of the paper."""
    input:
        jobs.of_graphs(*MEASURED),
    output:
        "results/tables/runs.parquet",
        "results/tables/path_lengths.parquet",
        "results/tables/summary.parquet",
        "results/tables/timings.parquet",
        "results/tables/claims.parquet",
        "results/tables/claims.md",
        multiext("results/tables/table1", ".parquet", ".csv", ".md", ".tex"),
        report(
            "results/tables/claims.html",
            caption="../report/claims.rst",
            category="1. Claims",
            labels={"table": "The paper's claims"},
        ),
        report(
            "results/tables/table1.html",
            caption="../report/table1.rst",
            category="3. Tables",
            labels={"table": "Table 1"},
        ),
        report(
            "results/tables/summary.html",
            caption="../report/summary.rst",
            category="3. Tables",
            labels={"table": "Summary over replicates"},
        ),
    log:
        "results/logs/gather.log",
    benchmark:
        "results/benchmarks/gather.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("small"),
        runtime=jobs.minutes("small"),
    params:
        settings=lambda _: jobs.sweep_settings(),
        code=code("tables"),
    shell:
        command("tables", "tables")


rule tables:
    input:
        rules.gather.output,
        jobs.added("tables"),
