"""Each suite's `run` measures one thing and yields its results as they come."""
