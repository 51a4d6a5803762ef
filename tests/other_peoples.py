"""MIDI files as other programs write them, made with mido: one song, with each program's habits."""

from io import BytesIO

import mido

from tests.sketches import comping, line

TUNE = "E4 G4 C5 G4 | A4 C5 A4 - | B4 G4 D4 F4 | E4 D4 C4 - | "
TUNE += "C5 A4 E4 A4 | F4 A4 C5 - | D5 B4 G4 F4 | E4 D4 C4 -"
CHORDS = "C | F | G | C | Am | F | G | C"
LINES = (
    "Wa-ter run-ning down the hill, past the field and past the mill",
    "Car-ry all my let-ters home, tell them I have gone to Rome",
)
WORDS = [text.replace("-", "") for text in LINES]
NOTES = line(TUNE)
PITCHES = [note.pitch for note in NOTES]
TEXT, NAME, LYRIC, MARKER, CUE = 1, 3, 5, 6, 7


def meta(tick, kind, text, encoding="utf-8"):
    return tick, mido.UnknownMetaMessage(kind, text.encode(encoding))


def sent(tick, text):
    """Channel or system exclusive messages in hex, with commas between."""
    return [(tick, mido.Message.from_hex(each.strip())) for each in text.split(",")]


def played(notes):
    events = []
    for start, end, pitch, velocity, channel in notes:
        on = mido.Message("note_on", channel=channel, note=pitch, velocity=velocity)
        events += [(start, on), (end - 5, on.copy(velocity=0))]
    return events


def track(name, *groups):
    """Events of one tick stay in the order in which they are given."""
    events = [*([meta(0, NAME, name)] if name else []), *(e for group in groups for e in group)]
    made, now = mido.MidiTrack(), 0
    for tick, message in sorted(events, key=lambda event: event[0]):
        message.time, now = tick - now, tick
        made.append(message)
    return made


def piano(chords=CHORDS, start=0):
    return track("Piano", played(comping(chords, start)))


def content(*tracks, conductor=()):
    file = BytesIO()
    mido.MidiFile(tracks=[track("", conductor), *tracks]).save(file=file)
    return file.getvalue()


def syllables(lines=LINES, after=" ", before="", opening="", closing="\r"):
    """Each syllable with the signs that a format puts around words and lines."""
    texts = []
    for text in lines:
        own = []
        for word in text.split():
            parts = word.split("-")
            parts[0] = (before if own else opening) + parts[0]
            own += [*parts[:-1], parts[-1] + after]
        texts += [*own[:-1], own[-1] + closing]
    return texts


def under(texts, notes=NOTES, kind=LYRIC, encoding="utf-8"):
    return [meta(n.start, kind, text, encoding) for n, text in zip(notes, texts, strict=True)]


def expressively(notes, channels, bend="00 40"):
    """As an MPE keyboard plays: each note on the next channel, after its own expression."""
    events = []
    for count, note in enumerate(notes):
        channel = channels[count % len(channels)]
        events += sent(note.start, f"e{channel:x} {bend}, b{channel:x} 4a 40, d{channel:x} 00")
        events += played([note._replace(channel=channel)])
    return events
