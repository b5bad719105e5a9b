"""PBN: lines to tokens, tokens to games, each game to a record, and back."""
