"""Standard ML submissions: static analysis, formatting, starters and execution.

`harness.sml` is the worker. It is appended to `polyml.sml` or `smlnj.sml`, which adapt a compiler.
"""
