"""Test case generation: from an `Exercise` to a `TestSuite`."""
