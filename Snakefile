include: "workflow/Snakefile"


# Snakemake takes no default target from an included file.
rule paper:
    input:
        rules.all.input,
