"""Before a sweep starts, refuse a user's network on which none of its runs would move."""

from collections.abc import Iterable

from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import NETWORK, READ, RUN, axes_of
from spikeflow.sweep.config import Sweep, origin_of
from spikeflow.sweep.file_entries import read_options
from spikeflow.sweep.points import axis_values, point_of, stream_seed
from spikeflow.sweep.stages import IMPORTED, kind_of

_START = ("beta", "charge", "charge_sd", "iterations")


def refuse_still_networks(sweep: Sweep, runs: Iterable[str]) -> None:
    """Look at the users' networks of these runs."""
    names = {point_of(run)["network"] for run in runs if kind_of(run) == IMPORTED}
    folders: dict[str, list[str]] = {}
    for folder in sweep.loads[NETWORK] if names else ():
        if (name := point_of(folder).get("network", "")) in names:
            folders.setdefault(name, []).append(folder)
    for name, networks in folders.items():
        if why := _why_still(sweep, name, networks):
            raise InputError(f"networks: {name}: {why}")


def _why_still(sweep: Sweep, name: str, folders: list[str]) -> InputError | None:
    from spikeflow.user_files.motion import require_motion  # it loads numba
    from spikeflow.user_files.read import read_network

    entry, why = sweep.config["networks"][name], None
    starts = [{key: run[key] for key in _START} for run in sweep.grid(axes_of(RUN))]
    for folder in folders:
        axes = axis_values(folder, NETWORK, origin_of(entry))
        try:
            network = read_network(**read_options(entry), **axes, seed=stream_seed(folder))
        except InputError:  # its job will name it, and the other points go on
            return None
        if len(network.upper_weights) and (
            network.weights_drawn or entry.get("weights") == "signed"
        ):
            return None  # random weights are still only by chance, as the model's own may be
        for start in starts:
            try:
                require_motion(network, **start)
                return None
            except InputError as error:
                why = error
        if origin_of(entry) == READ:
            break  # its other folders hold the same network
    return why
