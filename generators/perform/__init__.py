"""From a score to a performance: feel, touch and trading."""
