"""What the evidence comes to: bars, melody, key, chords and groove."""
