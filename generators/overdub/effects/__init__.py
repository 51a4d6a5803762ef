"""What each EFFECT of a directive does to a part."""
