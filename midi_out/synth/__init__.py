"""The built-in synth: `live.open_synth` plays it and `render.rendered` renders it.

It works like a sampler that makes its own samples. A patch (`patches`) describes a sound, a tone
(`tones`) is that sound at one pitch, worked out once, and the `engine` mixes the tones that each
`channel` is playing. `fluid` does both jobs with FluidSynth instead, and `soundfonts` says when.
"""

import sys

RATE = 44100
"""Frames a second."""
LATENCY = 28 if sys.platform == "darwin" else 20
"""Milliseconds from a message to its sound when played live: the way there, and a buffer."""
