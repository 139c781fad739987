# Figures are drawn from the tables, so a new style or format rewrites no table.


rule draw:
    """Draw Figs. 1 to 5 and the overview."""
    input:
        undated(jobs.before("draw")),
        order=jobs.order("draw"),
    output:
        f"{JOBS}/{HOME}/draw.done",
        figure_files("fig1_subgraph", "fig1", "Fig. 1: subgraph"),
        figure_files("fig2_path_lengths", "fig2", "Fig. 2: path lengths"),
        figure_files("fig3_path_lengths_log", "fig3", "Fig. 3: path lengths, semi-log"),
        figure_files("fig4_average_path_length", "fig4", "Fig. 4: average path length"),
        figure_files("fig5_diameter", "fig5", "Fig. 5: diameter"),
        figure_files("overview", "overview", "Overview of the sweep"),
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
        undated(jobs.before("draw_scaling")),
        order=jobs.order("draw_scaling"),
    output:
        f"{JOBS}/{HOME}/draw_scaling.done",
        figure_files("fig6_dynamics_scaling", "fig6", "Fig. 6: dynamics on threads"),
        figure_files("fig7_paths_scaling", "fig7", "Fig. 7: paths on threads"),
    log:
        f"{HOME}/logs/draw_scaling.log",
    benchmark:
        f"{HOME}/benchmarks/draw_scaling.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule draw_analysis:
    """Draw an analysis, or a user's measure."""
    input:
        undated(jobs.before("draw_analysis")),
        order=jobs.order("draw_analysis"),
    output:
        f"{JOBS}/{HOME}/{{analysis}}.draw.done",
        figure_files("{analysis}", "analysis", "{analysis}", "4. Analyses"),
    log:
        f"{HOME}/logs/{{analysis}}.draw.log",
    benchmark:
        f"{HOME}/benchmarks/{{analysis}}.draw.tsv"
    wildcard_constraints:
        analysis=ANALYSIS,
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule draw_comparison:
    """Draw the user's graphs beside the model's."""
    input:
        undated(jobs.before("draw_comparison")),
        order=jobs.order("draw_comparison"),
    output:
        f"{JOBS}/{HOME}/draw_comparison.done",
        figure_files("comparison", "comparison", "Your graphs beside the model", "5. Comparison"),
    log:
        f"{HOME}/logs/draw_comparison.log",
    benchmark:
        f"{HOME}/benchmarks/draw_comparison.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule draw_fit:
    """Draw the fits of all models."""
    input:
        undated(jobs.before("draw_fit")),
        order=jobs.order("draw_fit"),
    output:
        f"{JOBS}/{HOME}/fit.draw.done",
        figure_files("fit_models", "fit_models", "The models side by side", "6. Fit"),
        figure_files("fit_landscapes", "fit_landscapes", "Energy landscapes", "6. Fit"),
        figure_files("fit_distributions", "fit_distributions", "Distributions", "6. Fit"),
    log:
        f"{HOME}/logs/fit.draw.log",
    benchmark:
        f"{HOME}/benchmarks/fit.draw.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule report:
    """Write the study's own report, and its methods for a paper."""
    input:
        undated(jobs.before("report")),
        order=jobs.order("report"),
    output:
        f"{JOBS}/{HOME}/report.done",
        f"{HOME}/report.html",
        f"{HOME}/methods.md",
    log:
        f"{HOME}/logs/report.log",
    benchmark:
        f"{HOME}/benchmarks/report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        COMMAND


rule figures:
    input:
        jobs.figures,


rule paper:
    """Adds Table 1, the claims and Figs. 6 and 7 to a sweep with none of the points of the paper."""
    input:
        rules.report.output,


rule graphml:
    """Export every graph of the sweep."""
    input:
        jobs.of_stage("export"),
