"""Python submissions: static analysis, formatting, starters and execution."""
