"""The SML file that a student fills in."""
