"""Music, and the plain types for it. No terminal, no ports, and no files but style data."""
