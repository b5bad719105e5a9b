"""Cards, hands, seats, tricks, chance and the fold. Pure, and knows no game."""
