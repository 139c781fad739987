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
retries: 5  # a retry goes on where the job stopped; the first two double its memory and time
latency-wait: 60
slurm-requeue: true  # after a preemption or a node's failure, where the cluster allows it
slurm-status-command: squeue  # works without accounting, and notices a cancelled job at once
slurm-init-seconds-before-status-checks: 5

set-threads:
  scaling: 4

# Compute nodes then need no home directory, and fetch nothing.
shared-fs-usage: [persistence, input-output, software-deployment, sources, storage-local-copies]
precommand: export XDG_CACHE_HOME="$(pwd)/.snakemake/cache"
slurm-pass-command-as-script: true  # so that no shell reads the folder's name as code
