rule draw:
    """Draw Figs. 1 to 5 and the overview."""
    input:
        "results/tables/runs.parquet",
        "results/tables/path_lengths.parquet",
    output:
        report(
            "results/figures/fig1_subgraph.png",
            caption="../report/fig1.rst",
            category="2. Figures",
            labels={"figure": "Fig. 1: subgraph"},
        ),
        "results/figures/fig1_subgraph.pdf",
        report(
            "results/figures/fig2_path_lengths.png",
            caption="../report/fig2.rst",
            category="2. Figures",
            labels={"figure": "Fig. 2: path lengths"},
        ),
        "results/figures/fig2_path_lengths.pdf",
        report(
            "results/figures/fig3_path_lengths_log.png",
            caption="../report/fig3.rst",
            category="2. Figures",
            labels={"figure": "Fig. 3: path lengths, semi-log"},
        ),
        "results/figures/fig3_path_lengths_log.pdf",
        report(
            "results/figures/fig4_average_path_length.png",
            caption="../report/fig4.rst",
            category="2. Figures",
            labels={"figure": "Fig. 4: average path length"},
        ),
        "results/figures/fig4_average_path_length.pdf",
        report(
            "results/figures/fig5_diameter.png",
            caption="../report/fig5.rst",
            category="2. Figures",
            labels={"figure": "Fig. 5: diameter"},
        ),
        "results/figures/fig5_diameter.pdf",
        report(
            "results/figures/overview.png",
            caption="../report/overview.rst",
            category="2. Figures",
            labels={"figure": "Overview of the sweep"},
        ),
        "results/figures/overview.pdf",
    log:
        "results/logs/draw.log",
    benchmark:
        "results/benchmarks/draw.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("small"),
        runtime=jobs.minutes("small"),
    params:
        settings=jobs.settings(),
        code=code("figures"),
    shell:
        command("figures", "figures")


rule scaling:
    """Time two fixed jobs. Taking every core keeps other jobs from running meanwhile."""
    output:
        "results/tables/scaling.parquet",
    log:
        "results/logs/scaling.log",
    benchmark:
        "results/benchmarks/scaling.tsv"
    priority: 1  # after the sweep, but before its figures, which can then be drawn beside its own
    conda:
        ENVIRONMENT
    threads: CORES
    resources:
        mem_mb=jobs.mem_mb("scaling"),
        runtime=jobs.minutes("scaling"),
    params:
        settings=jobs.settings(sweep={"radius": 10, "alpha": -2.5, "seed": 1}),
        code=code("scaling"),
    shell:
        command("scaling", "tables")


rule draw_scaling:
    """Draw Figs. 6 and 7."""
    input:
        "results/tables/scaling.parquet",
    output:
        report(
            "results/figures/fig6_dynamics_scaling.png",
            caption="../report/fig6.rst",
            category="2. Figures",
            labels={"figure": "Fig. 6: dynamics on threads"},
        ),
        "results/figures/fig6_dynamics_scaling.pdf",
        report(
            "results/figures/fig7_paths_scaling.png",
            caption="../report/fig7.rst",
            category="2. Figures",
            labels={"figure": "Fig. 7: paths on threads"},
        ),
        "results/figures/fig7_paths_scaling.pdf",
    log:
        "results/logs/draw_scaling.log",
    benchmark:
        "results/benchmarks/draw_scaling.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.mem_mb("small"),
        runtime=jobs.minutes("small"),
    params:
        settings=jobs.settings(),
        code=code("scaling_figures"),
    shell:
        command("scaling_figures", "figures")


rule figures:
    input:
        rules.draw.output,
        rules.draw_scaling.output,
        jobs.added("figures"),
