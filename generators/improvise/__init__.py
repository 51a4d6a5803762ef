"""The game's own ending: about three minutes of improvising around the hook."""
