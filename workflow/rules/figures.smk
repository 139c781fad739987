rule draw:
    """Draw Figs. 1 to 5 and the overview."""
    input:
        ancient(jobs.before("draw")),
        ancient(f"{HOME}/tables/runs.parquet"),
        ancient(f"{HOME}/tables/path_lengths.parquet"),
        order=jobs.order("draw"),
    output:
        f"{JOBS}/{HOME}/draw.done",
        report(
            f"{HOME}/figures/fig1_subgraph.png",
            caption="../report/fig1.rst",
            category="2. Figures",
            labels={"figure": "Fig. 1: subgraph"},
        ),
        f"{HOME}/figures/fig1_subgraph.pdf",
        report(
            f"{HOME}/figures/fig2_path_lengths.png",
            caption="../report/fig2.rst",
            category="2. Figures",
            labels={"figure": "Fig. 2: path lengths"},
        ),
        f"{HOME}/figures/fig2_path_lengths.pdf",
        report(
            f"{HOME}/figures/fig3_path_lengths_log.png",
            caption="../report/fig3.rst",
            category="2. Figures",
            labels={"figure": "Fig. 3: path lengths, semi-log"},
        ),
        f"{HOME}/figures/fig3_path_lengths_log.pdf",
        report(
            f"{HOME}/figures/fig4_average_path_length.png",
            caption="../report/fig4.rst",
            category="2. Figures",
            labels={"figure": "Fig. 4: average path length"},
        ),
        f"{HOME}/figures/fig4_average_path_length.pdf",
        report(
            f"{HOME}/figures/fig5_diameter.png",
            caption="../report/fig5.rst",
            category="2. Figures",
            labels={"figure": "Fig. 5: diameter"},
        ),
        f"{HOME}/figures/fig5_diameter.pdf",
        report(
            f"{HOME}/figures/overview.png",
            caption="../report/overview.rst",
            category="2. Figures",
            labels={"figure": "Overview of the sweep"},
        ),
        f"{HOME}/figures/overview.pdf",
    log:
        f"{HOME}/logs/draw.log",
    benchmark:
        f"{HOME}/benchmarks/draw.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule draw_scaling:
    """Draw Figs. 6 and 7."""
    input:
        ancient(jobs.before("draw_scaling")),
        order=jobs.order("draw_scaling"),
    output:
        f"{JOBS}/{HOME}/draw_scaling.done",
        f"{HOME}/tables/scaling.parquet",
        report(
            f"{HOME}/figures/fig6_dynamics_scaling.png",
            caption="../report/fig6.rst",
            category="2. Figures",
            labels={"figure": "Fig. 6: dynamics on threads"},
        ),
        f"{HOME}/figures/fig6_dynamics_scaling.pdf",
        report(
            f"{HOME}/figures/fig7_paths_scaling.png",
            caption="../report/fig7.rst",
            category="2. Figures",
            labels={"figure": "Fig. 7: paths on threads"},
        ),
        f"{HOME}/figures/fig7_paths_scaling.pdf",
    log:
        f"{HOME}/logs/draw_scaling.log",
    benchmark:
        f"{HOME}/benchmarks/draw_scaling.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule figures:
    input:
        jobs.receipts("draw", "claims", "draw_scaling"),


rule paper:
    """Adds Table 1, the claims and Figs. 6 and 7 to a sweep with none of the points of the paper."""
    input:
        rules.figures.input,
        jobs.paper,


rule graphml:
    """Export every graph of the sweep."""
    input:
        jobs.of_stage("export"),
