"""How a take went: its notes against the band, and what a teacher would say of them."""
