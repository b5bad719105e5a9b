"""File input and output: decoding text, atomic writes, directory walks and users' modules."""
