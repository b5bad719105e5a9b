"""Grades as text, JSON, CSV or a Gradescope results file."""
