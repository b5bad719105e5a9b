"""LIN: text and links to pairs, pairs to games, each game to a record, and back."""
