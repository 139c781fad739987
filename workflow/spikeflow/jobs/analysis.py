"""Run one analysis on one stored run or graph."""

import spikeflow as sf
from spikeflow.jobs.job import Job
from spikeflow.measures.paths import precision_for
from spikeflow.storage.stored import Stored


def run(job: Job) -> None:
    """Write a file named after the analysis."""
    name, stored = job.settings["analysis"], Stored(job.folder, job.threads)
    drawn, threshold = {"seed": job.seed, "threads": job.threads}, job.point.get("threshold", 0)
    table = {
        "small_world": lambda: sf.small_world(stored.graph, stored.network.weights, **drawn),
        "directed": lambda: sf.directed(
            sf.flow_graph(stored.run, threshold, directed=True, threads=job.threads),
            precision=precision_for(stored.graph.shape[0], job.settings),
            **drawn,
        ),
        "evolution": lambda: sf.evolution(stored.run, **drawn),
        "degrees": lambda: sf.degrees(stored.graph, stored.run, stored.network.weights),
        "cores": lambda: sf.cores(stored.graph),
        "assortativity": lambda: sf.assortativity(stored.graph),
        "spectrum": lambda: sf.spectrum(sf.flow_graph(stored.run, max(threshold, 1))),
        "resilience": lambda: sf.resilience(stored.graph, **drawn),
    }[name]()
    job.write(name, table.schema, table)
