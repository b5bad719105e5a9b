"""The reference solution as a test oracle, which gives each input its expected result."""
