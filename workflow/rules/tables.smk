rule open_study:
    """Move aside the tables and figures of any other sweep, and describe this one."""
    input:
        undated(jobs.before("open_study")),
        order=jobs.order("open_study"),
    output:
        f"{JOBS}/{HOME}/open_study.done",
    log:
        f"{HOME}/logs/open_study.log",
    benchmark:
        f"{HOME}/benchmarks/open_study.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule open_analyses:
    """Move aside those of any analysis that has changed."""
    input:
        undated(jobs.before("open_analyses")),
        order=jobs.order("open_analyses"),
    output:
        f"{JOBS}/{HOME}/open_analyses.done",
    log:
        f"{HOME}/logs/open_analyses.log",
    benchmark:
        f"{HOME}/benchmarks/open_analyses.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule gather:
    """Gather the sweep into tables."""
    input:
        undated(jobs.before("gather")),
        order=jobs.order("gather"),
    output:
        f"{JOBS}/{HOME}/gather.done",
        table_files("runs", "path_lengths", "summary", "timings"),
        report(
            f"{HOME}/tables/summary.html",
            caption="../report/summary.rst",
            category="3. Tables",
            labels={"table": "Summary over replicates"},
        ),
    log:
        f"{HOME}/logs/gather.log",
    benchmark:
        f"{HOME}/benchmarks/gather.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule claims:
    """Make Table 1, and judge the claims of the paper."""
    input:
        undated(jobs.before("claims")),
        ancient(f"{HOME}/tables/runs.parquet"),
        ancient(f"{HOME}/tables/path_lengths.parquet"),
        order=jobs.order("claims"),
    output:
        f"{JOBS}/{HOME}/claims.done",
        table_files("claims", "table1"),
        f"{HOME}/tables/claims.md",
        multiext(f"{HOME}/tables/table1", ".md", ".tex"),
        report(
            f"{HOME}/tables/claims.html",
            caption="../report/claims.rst",
            category="1. Claims",
            labels={"table": "The paper's claims"},
        ),
        report(
            f"{HOME}/tables/table1.html",
            caption="../report/table1.rst",
            category="3. Tables",
            labels={"table": "Table 1"},
        ),
    log:
        f"{HOME}/logs/claims.log",
    benchmark:
        f"{HOME}/benchmarks/claims.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule gather_analysis:
    """Gather an analysis over the sweep."""
    input:
        undated(jobs.before("gather_analysis")),
        ancient(f"{HOME}/tables/runs.parquet"),
        order=jobs.order("gather_analysis"),
    output:
        f"{JOBS}/{HOME}/{{analysis}}.done",
        f"{HOME}/tables/{{analysis}}.parquet",
        report(
            f"{HOME}/tables/{{analysis}}.csv",
            caption="../report/analysis_table.rst",
            category="3. Tables",
            labels={"table": "{analysis}"},
        ),
    log:
        f"{HOME}/logs/{{analysis}}.log",
    benchmark:
        f"{HOME}/benchmarks/{{analysis}}.tsv"
    wildcard_constraints:
        analysis=ANALYSIS,
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule comparison:
    """Set the user's graphs beside the model's."""
    input:
        undated(jobs.before("comparison")),
        ancient(f"{HOME}/tables/runs.parquet"),
        order=jobs.order("comparison"),
    output:
        f"{JOBS}/{HOME}/comparison.done",
        table_files("comparison"),
        f"{HOME}/tables/comparison.md",
        report(
            f"{HOME}/tables/comparison.html",
            caption="../report/comparison_table.rst",
            category="3. Tables",
            labels={"table": "Comparison"},
        ),
    log:
        f"{HOME}/logs/comparison.log",
    benchmark:
        f"{HOME}/benchmarks/comparison.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule gather_fit:
    """Gather the fits of all models."""
    input:
        undated(jobs.before("gather_fit")),
        order=jobs.order("gather_fit"),
    output:
        f"{JOBS}/{HOME}/fit.done",
        table_files("fit", "fit_best", "fit_distributions"),
    log:
        f"{HOME}/logs/fit.log",
    benchmark:
        f"{HOME}/benchmarks/fit.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule gather_scaling:
    """Put the data of Figs. 6 and 7 among the tables."""
    input:
        undated(jobs.before("gather_scaling")),
        order=jobs.order("gather_scaling"),
    output:
        f"{JOBS}/{HOME}/gather_scaling.done",
        table_files("scaling"),
    log:
        f"{HOME}/logs/gather_scaling.log",
    benchmark:
        f"{HOME}/benchmarks/gather_scaling.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule tables:
    input:
        jobs.tables,
