"""The charges that a run starts from."""

from typing import Any

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_TOTAL_CHARGE
from spikeflow.basics.parameters import checked_values
from spikeflow.basics.streams import INITIAL_CHARGE
from spikeflow.kernel.random import generator


def initial_charge(charge: Any, charge_sd: float, neurons: int, seed: int) -> np.ndarray:
    """Each neuron's charge at the start."""
    if np.ndim(charge) == 0:
        charges = np.full(neurons, checked_values(charge=charge)[0], float)
    else:
        charges = np.asarray(charge, float)
        if charges.shape != (neurons,):
            raise ValueError(
                f"charge must have one value per neuron ({neurons}), not {charges.shape}"
            )
        for odd in charges[~(charges >= 0) | (charges != np.floor(charges))][:1]:
            raise ValueError(f"charge: {odd:g} is not allowed; use whole numbers from 0")
    if charge_sd:
        charges = np.rint(np.abs(generator(seed, INITIAL_CHARGE).normal(charges, charge_sd)))
    if charges.sum() > MAX_TOTAL_CHARGE:
        raise InputError(f"charge adds up to {charges.sum():g}; the limit is {MAX_TOTAL_CHARGE:g}")
    return charges.astype(np.int64)
