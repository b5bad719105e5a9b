"""Loading an instructor's Python file as an `Exercise`, with a `Task` for each function."""
