"""Standard MIDI Files: reading them as they really are, and writing them.

Reading runs one way, and `read` calls each step once: `chunks` finds the tracks, `decode` turns
their bytes into events, `mend` puts them right, `file_parts` splits them into parts, `kits` finds
the drums among those, and `channels` fits them all onto one synth.
`text` decodes what is written in them, `karaoke` finds the words, `singers` chooses among those,
and `symbols` finds the chords.
`write` writes a performance, and `carry_over` a file that was read. `meta` serves both ways.
"""

WRITTEN_MIDI_SUFFIXES = (".mid", ".midi")
MIDI_SUFFIXES = (*WRITTEN_MIDI_SUFFIXES, ".kar", ".rmi", ".smf")
