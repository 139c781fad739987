"""Sparse graphs: checking, building and thresholding them."""
