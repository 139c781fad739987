"""For mypy only: what an editor sees of the public functions. None of it may be Any."""

from typing import assert_type

import spikeflow as sf

network = assert_type(sf.generate(radius=5), sf.Network)
run = assert_type(sf.simulate(network.weights), sf.Run)
assert_type(sf.path_lengths(sf.flow_graph(run)).average, float | None)
assert_type(sf.load("results").run.transfers, int)

# An ignore that is not needed is an error too.
sf.generate(radius="large")  # type: ignore[arg-type]
sf.no_such_function()  # type: ignore[attr-defined]
