"""Running a submission in a sandboxed worker, in any language: a `Reply` for each test case."""
