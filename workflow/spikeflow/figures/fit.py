"""The three figures of a fit."""

from spikeflow.figures.fit_distributions import distributions
from spikeflow.figures.fit_landscapes import landscapes
from spikeflow.figures.fit_models import models

__all__ = ["distributions", "landscapes", "models"]
