import sys
from pathlib import Path

# Use the package that came with these rules: beside them in a clone, around them in a wheel.
WORKFLOW = Path(str(workflow.current_basedir)).parent
if (WORKFLOW / "spikeflow").is_dir():
    sys.path.insert(0, str(WORKFLOW))

from spikeflow.sweep.config import Sweep
from spikeflow.sweep.config_files import check_numbers
from spikeflow.basics.machine import available_cores
from spikeflow.sweep.rules import (
    Jobs,
    above,
    analysis_code,
    busy_cores,
    closing_words,
    code,
    command,
    drop_default_rate_limit,
)
from spikeflow.sweep.settings import GRAPH_ANALYSES, RUN_ANALYSES
from spikeflow.basics.errors import InputError

# Snakemake merges mappings and tells letter cases apart, so the user's keys are laid on top again.
given = dict(config)
for path in (Path("config/config.yaml"), WORKFLOW.parent / "config/config.yaml"):
    if path.exists():

        configfile: str(path)

        break


try:
    for path in workflow.configfiles:
        check_numbers(path)
    sweep = Sweep.parse(config, given)
except InputError as error:
    sys.exit(f"spikeflow: {error}")  # a WorkflowError would add a traceback

deployment = {str(method) for method in workflow.deployment_settings.deployment_method}
CORES = workflow.resource_settings.cores or 1
jobs = Jobs(sweep, CORES, in_conda="conda" in deployment)
ENVIRONMENT = "../../envs/spikeflow.yaml"

# Long jobs that share a core evict each other's cache, which costs more than waiting a turn.
# `nodes` is set only when jobs go to a cluster.
if workflow.resource_settings.nodes is None:
    workflow.register_resource("busy_cores", available_cores())

    onstart:
        drop_default_rate_limit(workflow.scheduler)


# A file is whole or absent, so a job that was cut short only has to be run again.
if workflow.dag_settings:
    workflow.dag_settings.force_incomplete = True

GENERATED = "runs/geometry=[^/]+"
IMPORTED = "runs/network=[^/]+"
RUN = "runs/[^/]+/charge=[^/]+"
FLOW_GRAPH = f"{RUN}/threshold=[^/]+"
COMPARED = "compare/network=[^/]+"
ANY_GRAPH = f"{FLOW_GRAPH}|{COMPARED}"
