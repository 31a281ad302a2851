"""Other programs that do the same job, one a file."""
