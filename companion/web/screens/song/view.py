"""What the song's page needs beside the session's view: times, the band's notes, and choices."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from companion.exporting import FORMATS
from companion.song_view import SongView, tempo_clock
from companion.songs.directing import player_name
from companion.songs.track_playing import performed_with_tracks
from companion.sources import GameSource
from generators.arrange.mixing import level_of
from generators.music.decibels import OFF
from generators.music.meter import METERS, QUARTER, TEMPOS, WHOLE
from generators.music.performance import Performance
from generators.music.pitch import Key, Mode
from generators.music.score import Role, Score, SectionKind
from generators.music.sounds import KITS, NAMES, kit_name, name_of
from generators.perform.tracks import perform
from generators.songwriting.voice import VOICES
from generators.styles.reader import built_in_names
from midi_out.notation.words import with_signs

_MODES = (Mode.MAJOR, Mode.MINOR, Mode.DORIAN, Mode.MIXOLYDIAN)
_ON_THE_STAFF = ("key", "meter", "capo", "style", "straight")
_FAMILIES = (
    *("Pianos", "Tuned percussion", "Organs", "Guitars", "Basses", "Strings", "Ensembles", "Brass"),
    *("Reeds", "Pipes", "Synth leads", "Synth pads", "Synth effects", "World", "Percussion"),
    "Sound effects",
)
"""General MIDI has eight sounds in each."""


def bar_seconds(score: Score) -> list[float]:
    """List the time of each bar line, the last one too."""
    clock = tempo_clock(score)
    return [round(clock.seconds_at(tick), 4) for tick in score.bar_lines]


def performed_between(source: GameSource, start: float, end: float) -> Performance:
    """Perform the song for one who will hear only these seconds of it."""
    if any(track.is_midi or track.replaces for track in source.song.tracks):
        return source.performance()  # these depend on who plays in the rest of the song
    clock = tempo_clock(source.score())
    ticks = range(round(clock.tick_at(max(0, start))), round(clock.tick_at(max(0, end))))
    band = performed_in(source.score(), ticks, source.song.humanize)
    return performed_with_tracks(source.song, band, source.track_files).performance


def performed_in(score: Score, ticks: range, humanize: bool) -> Performance:
    """Perform only the notes that sound in or near these ticks. Each keeps its time in the song."""
    start, stop = ticks.start - WHOLE, ticks.stop + WHOLE
    parts = tuple(
        replace(part, notes=tuple(n for n in part.notes if n.start < stop and n.end > start))
        for part in score.parts
    )
    return perform(replace(score, parts=parts, chords=(), syllables=()), humanize)


def timing(source: GameSource, song: SongView) -> dict[str, Any]:
    """Give each bar line in seconds and in quarter notes, and the notes of the key."""
    key = source.song.key
    return {
        "seconds": song.seconds,
        "bar_seconds": bar_seconds(source.score()),
        "bar_quarters": [tick / QUARTER for tick in source.score().bar_lines],
        "pulse": source.song.meter.pulse_ticks(QUARTER) / QUARTER,
        "scale": {name.pitch_class: str(name) for name in key.scale},
        "key": str(key),
        "engraved_with": [song.options[name] for name in _ON_THE_STAFF],
        "tonic": key.tonic.pitch_class,
    }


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
    """Name the mixer's channels that are muted throughout."""
    silent = (c for c in _channels(source) if c["is_off"] and not c["is_brought_in"])
    return [channel["label"] for channel in silent]


def _channels(source: GameSource) -> list[dict[str, Any]]:
    """Describe the mixer's channels. The hook and the lead are one tune, and share one."""
    channels: dict[str, dict[str, Any]] = {}
    for part in source.score().parts:
        name = player_name(part)
        channel = {
            "name": name,
            "label": "Melody" if part.role.is_melody else part.name,
            "sound": (kit_name if part.role is Role.DRUMS else name_of)(part.sound.program),
            "is_drums": part.role is Role.DRUMS,
            "is_off": part.is_off or source.song.mix.get(name) == OFF,
            "is_brought_in": not part.is_off and source.song.mix.get(name) == OFF,
            "level": level_of(part, source.song.mix),
        }
        channels.setdefault(name, channel)
    return list(channels.values())
