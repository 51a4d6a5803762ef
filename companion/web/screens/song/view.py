"""What the song's page needs beside the session's view: times, the band's notes, and choices."""

from __future__ import annotations

from typing import Any

from companion.editor import SectionView, SongView, section_view
from companion.exporting import FORMATS
from companion.sources import GameSource
from generators.arrange.mixing import level_of
from generators.music.meter import METERS, QUARTER, TEMPOS
from generators.music.pitch import Key, Mode
from generators.music.score import Role, SectionKind
from generators.music.sounds import KITS, NAMES, kit_name, name_of
from generators.songwriting.voice import VOICES
from generators.styles.reader import built_in_names
from midi_out.notation.words import with_signs

_MODES = (Mode.MAJOR, Mode.MINOR, Mode.DORIAN, Mode.MIXOLYDIAN)
_FAMILIES = (
    *("Pianos", "Tuned percussion", "Organs", "Guitars", "Basses", "Strings", "Ensembles", "Brass"),
    *("Reeds", "Pipes", "Synth leads", "Synth pads", "Synth effects", "World", "Percussion"),
    "Sound effects",
)
"""General MIDI has eight sounds in each."""


def first_bar(source: GameSource, place: int) -> int:
    """Return the bar of the score, from 0, at which a section starts after any pickup."""
    return source.score().sections[place].bars.stop - source.song.sections[place].bars


def bar_seconds(source: GameSource) -> list[float]:
    """List the time of each bar line, the last one too."""
    performance = source.performance()
    scale = performance.resolution / QUARTER
    return [round(performance.seconds_at(tick * scale), 4) for tick in source.score().bar_lines]


def section(source: GameSource, place: int) -> SectionView:
    song = source.song
    return section_view(song, song.sections[place], source.score().sections[place])


def timing(source: GameSource, song: SongView) -> dict[str, Any]:
    """Give each bar line in seconds and in quarter notes, and the notes of the key."""
    key = source.song.key
    return {
        "seconds": song.seconds,
        "bar_seconds": bar_seconds(source),
        "bar_quarters": [tick / QUARTER for tick in source.score().bar_lines],
        "pulse": source.song.meter.pulse_ticks(QUARTER) / QUARTER,
        "scale": {name.pitch_class: str(name) for name in key.scale},
        "tonic": key.tonic.pitch_class,
    }


def band(source: GameSource, place: int) -> list[dict[str, Any]]:
    """List the band's notes in a section, as start and length in quarter notes, and pitch."""
    score = source.score()
    start = score.bar_lines[first_bar(source, place)]
    end = score.span(score.sections[place]).stop
    return [
        {
            "name": part.name,
            "is_off": part.is_off,
            "notes": [
                ((n.start - start) / QUARTER, (min(n.end, end) - n.start) / QUARTER, n.pitch.midi)
                for n in part.notes
                if start <= n.start < end
            ],
        }
        for part in score.parts
        if not part.role.is_melody
    ]


def settings(source: GameSource) -> dict[str, Any]:
    """Give the template what each setting is now, and what it may be."""
    song = source.song
    keys = (Key.of(tonic, mode) for mode in _MODES for tonic in range(12))
    return {
        "now": song,
        "styles": {name: name.capitalize() for name in built_in_names()},
        "keys": {str(key): with_signs(str(key)) for key in keys},
        "meters": {str(meter): str(meter) for meter in METERS},
        "capos": {"": "None", "auto": "Easiest", **{str(n): f"Fret {n}" for n in range(1, 10)}},
        "tempos": TEMPOS,
        "voices": VOICES,
        "kinds": list(SectionKind),
        "sounds": {
            family: {name: name.capitalize() for name in NAMES[8 * at : 8 * at + 8]}
            for at, family in enumerate(_FAMILIES)
        },
        "kits": {kit_name(program): kit_name(program).capitalize() for program in KITS.values()},
        "formats": FORMATS,
        "muted": muted(source),
        "channels": _channels(source),
    }


def muted(source: GameSource) -> list[str]:
    """Name the mixer's channels that are muted."""
    return [channel["label"] for channel in _channels(source) if channel["is_off"]]


def _channels(source: GameSource) -> list[dict[str, Any]]:
    """The hook and the lead are one tune, so they share a channel of the mixer."""
    channels: dict[str, dict[str, Any]] = {}
    for part in source.score().parts:
        name = "melody" if part.role.is_melody else part.name.lower().replace("-", " ")
        channel = {
            "name": name,
            "label": "Melody" if part.role.is_melody else part.name,
            "sound": (kit_name if part.role is Role.DRUMS else name_of)(part.sound.program),
            "is_drums": part.role is Role.DRUMS,
            "is_off": part.is_off,
            "level": level_of(part, source.song.mix),
        }
        channels.setdefault(name, channel)
    return list(channels.values())
