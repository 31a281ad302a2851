"""Measures onepath beside its peers. `tools/bench` runs it."""
