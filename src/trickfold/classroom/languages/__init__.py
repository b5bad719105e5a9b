"""The implementations of the protocols in `execution.language`."""
