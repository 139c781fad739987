import sys
from pathlib import Path

# Use the package that came with these rules: beside them in a clone, around them in a wheel.
WORKFLOW = Path(str(workflow.current_basedir)).parent
if (WORKFLOW / "spikeflow").is_dir():
    sys.path.insert(0, str(WORKFLOW))

from spikeflow.basics.errors import InputError
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.config_files import check_numbers
from spikeflow.sweep.desk import JOBS
from spikeflow.sweep.report import described, sweep_to_report
from spikeflow.sweep.rules import COMMAND, Jobs, busy_cores, root_of
from spikeflow.sweep.stages import ANALYSES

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

sweep = sweep_to_report(sweep, sys.argv) or sweep
config["_described"] = described(sweep)  # for report/workflow.rst
jobs = Jobs(sweep, workflow, lambda: root_of(rules.open_study.output[0]), logger.info)
HOME = sweep.home  # results, or results/studies/NAME
ANALYSIS = "|".join([*(stage.name for stage in ANALYSES), *sweep.config["measures"]])
ENVIRONMENT = "../../envs/spikeflow.yaml"


def undated(receipts):
    """Mark them `ancient`, since the plan decides what is stale and file times do not.

    Snakemake would overlook all work that is behind a forced job's `ancient` receipt. So with
    `--forcerun` there is no mark, and the later jobs run too, if only to find nothing to do.
    """

    def inputs(wildcards):
        files = receipts(wildcards)
        return files if workflow.dag_settings.forcerun else ancient(files)

    return inputs


def table_files(*names):
    return [f"{HOME}/tables/{name}.{ending}" for name in names for ending in ("parquet", "csv")]


def figure_files(name, caption, label, category="2. Figures"):
    """One for each format. `snakemake --report` gets the one that browsers show best."""
    formats = sorted(sweep.config["figure_formats"], key=["png", "svg", "pdf"].index)
    shown, *others = (f"{HOME}/figures/{name}.{ending}" for ending in formats)
    about = {"caption": f"../report/{caption}.rst", "category": category}
    return [report(shown, **about, labels={"figure": label}), *others]
