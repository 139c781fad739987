"""The subcommands of `spikeflow`. Each imports heavy libraries only when it runs."""
