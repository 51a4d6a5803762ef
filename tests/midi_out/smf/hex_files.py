"""MIDI files written out by hand."""

import struct
from pathlib import Path

from midi_out.smf.read import parse_midi

END = "00 ff2f00"
C_THEN_D = "00 903c50  60 803c40  00 903e50  60 803e40"
C_AND_D = [(0, 96, 60), (96, 192, 62)]


def chunk(text, name=b"MTrk", length=None):
    data = bytes.fromhex(text)
    return name + (len(data) if length is None else length).to_bytes(4) + data


def header(tracks=1, kind=1, division=96):
    return b"MThd" + struct.pack(">LHHH", 6, kind, tracks, division)


def smf(*tracks, **settings):
    return header(len(tracks), **settings) + b"".join(chunk(track + END) for track in tracks)


def named(name):
    return f"00 ff03 {len(name):02x} {name.hex()} "


def read(content):
    return parse_midi(Path("demo.mid"), content)


def notes(file):
    return sorted(note[:3] for track in file.performance.tracks for note in track.notes)
