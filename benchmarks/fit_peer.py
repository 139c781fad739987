"""One matching network by the `generativenetworkmodels` package. fit.py runs this in its Python."""

import os
import sys
import time
from typing import Any
from unittest import mock

import numpy as np

os.environ["WANDB_MODE"] = "disabled"  # the package imports a logging service

import torch
from gnm import BinaryGenerativeParameters, GenerativeNetworkModel
from gnm.generative_rules import MatchingIndex


def grown(given: Any) -> tuple[GenerativeNetworkModel, np.ndarray]:
    """The model after its last edge, and its edges in order."""
    parameters = BinaryGenerativeParameters(
        eta=float(given["eta"]),
        gamma=float(given["gamma"]),
        lambdah=0.0,
        distance_relationship_type="powerlaw",
        preferential_relationship_type="powerlaw",
        heterochronicity_relationship_type="powerlaw",
        generative_rule=MatchingIndex(),
        num_iterations=int(given["edges"]),
        prob_offset=float(given["offset"]),
    )
    distance = torch.tensor(given["distance"], dtype=torch.float32)
    model = GenerativeNetworkModel(
        parameters, 1, distance_matrix=distance, device=torch.device("cpu")
    )
    return model, model.run_model()[0][:, 0].numpy()


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(1)
    given, began = dict(np.load(sys.argv[1])), time.perf_counter()
    model, edges = grown(given)
    seconds = time.perf_counter() - began
    with mock.patch("torch.multinomial", wraps=torch.multinomial) as draw:
        model.binary_update()
    np.savez(sys.argv[2], seconds=seconds, edges=edges, chances=draw.call_args[0][0].numpy())
