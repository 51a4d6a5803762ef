"""What every lead sheet prints, whatever its format: bars, note values, symbols and numerals."""
