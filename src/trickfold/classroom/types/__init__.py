"""The types that an exercise may use.

Each has a `TypeDescriptor`, which generates, shrinks, encodes and formats its values.
"""
