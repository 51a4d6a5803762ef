"""Small demos typed out, whose key, chords and melody are known."""

from generators.music.chart import chord_changes, parse_chart
from generators.music.messages import program
from generators.music.meter import Meter
from generators.music.performance import (
    Event,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from generators.music.pitch import Pitch

BAR = 1920


def line(text, start=0, unit=480, velocity=90, channel=0):
    """Notes of one unit each. `-` holds a note for another, and `.` is a rest."""
    notes = []
    for count, word in enumerate(text.replace("|", " ").split()):
        tick = start + count * unit
        if word == "-":
            notes[-1] = notes[-1]._replace(end=tick + unit)
        elif word != ".":
            notes.append(PlayedNote(tick, tick + unit, Pitch.parse(word).midi, velocity, channel))
    return notes


def comping(text, start=0, meters=None, channel=1, broken=False):
    """A chart as a bass note and a close chord under middle C, struck or else broken in eighths."""
    chart = parse_chart(text)
    meters = meters or [Meter()] * len(chart)
    changes = chord_changes(chart, meters)
    stops = [*(change.tick for change in changes[1:]), sum(meter.ticks() for meter in meters)]
    notes = []
    for change, stop in zip(changes, stops, strict=True):
        if chord := change.chord:
            pitches = [36 + chord.bass.pitch_class, *(48 + n.pitch_class for n in chord.tones)]
            if broken:
                ticks = range(start + change.tick, start + stop, 240)
                played = [(t, t + 200, pitches[n % len(pitches)]) for n, t in enumerate(ticks)]
            else:
                played = [(start + change.tick, start + stop, pitch) for pitch in pitches]
            notes += [PlayedNote(*note, 70, channel) for note in played]
    return notes


def part(name, notes, sound=0, others=()):
    return Track.of(name, notes, [Event(0, program(notes[0].channel, sound)), *others])


def sketch(*tracks, meters=((0, "4/4"),), tempos=((0, 100),), **more):
    return Performance(
        "Sketch",
        480,
        max(event.tick for track in tracks for event in track.events),
        tuple(TempoChange.from_bpm(*tempo) for tempo in tempos),
        tuple(MeterChange(tick, Meter.parse(meter)) for tick, meter in meters),
        tracks,
        **more,
    )


def symbols(analysis):
    return " ".join(change.symbol for change in analysis.chords)
