"""Fit models to an observed graph, by the KS energy of Betzel et al. (NeuroImage 124, 2016)."""
