# snakemake --profile workflow/profiles/slurm (after `spikeflow init`: --profile profiles/slurm)
executor: slurm

default-resources:
  # Change these two. Delete a line to use your cluster's default.
  slurm_account: my-account
  slurm_partition: my-partition

jobs: 50  # in the queue at once
cores: 3200  # in all. Without it, threads would be capped at the login node's cores.
local-cores: 2  # on the login node, for tables and figures
max-threads: 8
retries: 2  # each with twice the memory and time; a simulation goes on from its saved state
latency-wait: 60
slurm-status-command: squeue  # works without accounting, and notices a cancelled job at once
slurm-init-seconds-before-status-checks: 5

# The rules put short jobs into these groups. So many of a kind share one cluster job.
group-components:
  networks: 4
  short_runs: 4
  short_measures: 2

set-threads:
  scaling: 4

# Compute nodes then need no home directory, and fetch nothing.
shared-fs-usage: [persistence, input-output, software-deployment, sources, storage-local-copies]
precommand: export XDG_CACHE_HOME=$PWD/.snakemake/cache
