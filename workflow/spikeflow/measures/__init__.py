"""Measures of a graph."""
