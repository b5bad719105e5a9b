"""Grading one submission: from its replies to `Marks`, with a `Verdict` for each task."""
