rule open_study:
    """Move aside the tables and figures of any other sweep, and write study.json."""
    input:
        ancient(jobs.before("open_study")),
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
        ancient(jobs.before("open_analyses")),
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
        ancient(jobs.before("gather")),
        order=jobs.order("gather"),
    output:
        f"{JOBS}/{HOME}/gather.done",
        f"{HOME}/tables/runs.parquet",
        f"{HOME}/tables/path_lengths.parquet",
        f"{HOME}/tables/summary.parquet",
        f"{HOME}/tables/timings.parquet",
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
        ancient(jobs.before("claims")),
        ancient(f"{HOME}/tables/runs.parquet"),
        ancient(f"{HOME}/tables/path_lengths.parquet"),
        order=jobs.order("claims"),
    output:
        f"{JOBS}/{HOME}/claims.done",
        f"{HOME}/tables/claims.parquet",
        f"{HOME}/tables/claims.md",
        multiext(f"{HOME}/tables/table1", ".parquet", ".csv", ".md", ".tex"),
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
    """Gather an analysis over the sweep, and draw it."""
    input:
        ancient(jobs.before("gather_analysis")),
        ancient(f"{HOME}/tables/runs.parquet"),
        order=jobs.order("gather_analysis"),
    output:
        f"{JOBS}/{HOME}/{{analysis}}.done",
        f"{HOME}/tables/{{analysis}}.parquet",
        report(
            f"{HOME}/tables/{{analysis}}.csv",
            caption="../report/analysis_table.rst",
            category="4. Analyses",
            labels={"analysis": "{analysis}", "content": "table"},
        ),
        report(
            f"{HOME}/figures/{{analysis}}.png",
            caption="../report/analysis.rst",
            category="4. Analyses",
            labels={"analysis": "{analysis}", "content": "figure"},
        ),
        f"{HOME}/figures/{{analysis}}.pdf",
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
        ancient(jobs.before("comparison")),
        ancient(f"{HOME}/tables/runs.parquet"),
        order=jobs.order("comparison"),
    output:
        f"{JOBS}/{HOME}/comparison.done",
        f"{HOME}/tables/comparison.parquet",
        f"{HOME}/tables/comparison.md",
        report(
            f"{HOME}/tables/comparison.html",
            caption="../report/comparison.rst",
            category="5. Comparison",
            labels={"content": "table"},
        ),
        report(
            f"{HOME}/figures/comparison.png",
            caption="../report/comparison.rst",
            category="5. Comparison",
            labels={"content": "figure"},
        ),
        f"{HOME}/figures/comparison.pdf",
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
    """Gather the fits of all models, and draw them."""
    input:
        ancient(jobs.before("gather_fit")),
        order=jobs.order("gather_fit"),
    output:
        f"{JOBS}/{HOME}/fit.done",
        multiext(f"{HOME}/tables/fit", ".parquet", ".csv"),
        multiext(f"{HOME}/tables/fit_best", ".parquet", ".csv"),
        multiext(f"{HOME}/tables/fit_distributions", ".parquet", ".csv"),
        report(
            f"{HOME}/figures/fit_models.png",
            caption="../report/fit_models.rst",
            category="6. Fit",
            labels={"content": "the models side by side"},
        ),
        f"{HOME}/figures/fit_models.pdf",
        report(
            f"{HOME}/figures/fit_landscapes.png",
            caption="../report/fit_landscapes.rst",
            category="6. Fit",
            labels={"content": "energy landscapes"},
        ),
        f"{HOME}/figures/fit_landscapes.pdf",
        report(
            f"{HOME}/figures/fit_distributions.png",
            caption="../report/fit_distributions.rst",
            category="6. Fit",
            labels={"content": "distributions"},
        ),
        f"{HOME}/figures/fit_distributions.pdf",
    log:
        f"{HOME}/logs/fit.log",
    benchmark:
        f"{HOME}/benchmarks/fit.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule tables:
    input:
        jobs.receipts("gather", "claims"),
