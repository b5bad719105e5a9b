"""The exercises that trickfold ships. Each is an exercise file like any other."""
