rule analyse_graph:
    """Run an analysis on one spike-flow graph."""
    input:
        "results/{folder}/graph.parquet",
    output:
        "results/{folder}/{analysis}.parquet",
    log:
        "results/logs/{folder}/{analysis}.log",
    benchmark:
        "results/benchmarks/{folder}/{analysis}.tsv"
    wildcard_constraints:
        folder=FLOW_GRAPH,
        analysis="|".join(GRAPH_ANALYSES),
    priority: jobs.priority
    group:
        jobs.group("path_lengths", "short_measures", "measures")
    conda:
        ENVIRONMENT
    threads: jobs.threads("analysis")
    resources:
        mem_mb=jobs.mem_mb("analysis"),
        runtime=jobs.minutes("analysis"),
        busy_cores=busy_cores,
    params:
        settings=lambda wildcards: jobs.settings(
            "exact_paths_up_to", "path_precision", analysis=wildcards.analysis
        ),
        code=analysis_code("analysis", with_figure=False),
    shell:
        command("analysis")


use rule analyse_graph as analyse_run with:
    input:
        "results/{folder}/flow.parquet",
    wildcard_constraints:
        folder=RUN,
        analysis="|".join(RUN_ANALYSES),


rule analysis_table:
    """Gather an analysis over the sweep, and draw it."""
    input:
        jobs.of_analysis,
    output:
        "results/tables/{analysis}.parquet",
        report(
            "results/tables/{analysis}.csv",
            caption="../report/analysis_table.rst",
            category="4. Analyses",
            labels={"analysis": "{analysis}", "content": "table"},
        ),
        report(
            "results/figures/{analysis}.png",
            caption="../report/analysis.rst",
            category="4. Analyses",
            labels={"analysis": "{analysis}", "content": "figure"},
        ),
        "results/figures/{analysis}.pdf",
    log:
        "results/logs/{analysis}.log",
    benchmark:
        "results/benchmarks/{analysis}.tsv"
    wildcard_constraints:
        analysis="|".join(RUN_ANALYSES + GRAPH_ANALYSES),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("small"),
        runtime=jobs.minutes("small"),
    params:
        settings=lambda wildcards: jobs.sweep_settings(
            analysis=wildcards.analysis, depth=jobs.depth(wildcards.analysis)
        ),
        code=analysis_code("analysis_table", with_figure=True),
    shell:
        command("analysis_table", "tables")
