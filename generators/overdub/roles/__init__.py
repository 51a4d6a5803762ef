"""What each DO of a directive plays against a demo."""
