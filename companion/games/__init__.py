"""The three games: their rules, notations, bots and sessions."""
