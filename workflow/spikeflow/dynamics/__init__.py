"""The spike-flow dynamics. docs/engine.md explains why the engine samples the exact chain."""
