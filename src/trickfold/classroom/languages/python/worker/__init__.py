"""The process that runs a Python submission, and the fork server that starts it."""
