"""Step counting and branch coverage for the reference solution."""
