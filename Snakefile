include: "workflow/Snakefile"


# Snakemake takes no default target from an included file.
use rule all as paper with:
    localrule: True
