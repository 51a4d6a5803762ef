"""The band on the Song screen: who plays where, and each section's bass line and beat."""

from __future__ import annotations

from typing import Any

from companion.songs.directing import beat_of, player_name, riff_of, where_heard
from companion.sources import GameSource
from companion.web.call import Call
from companion.web.screens.song.opening import place_asked, screen, song_source
from generators.arrange.typed_directions import DIRECTIONS
from generators.music.directions import ENERGIES, Feel, HarmonySide
from generators.music.meter import QUARTER
from generators.music.score import Part, Role, Score
from generators.music.song import Song, SongSection
from generators.songwriting.step_grid import pattern_bars, row
from generators.styles.patterns import bars_a_round
from generators.styles.reader import built_in_names
from generators.styles.style import DRUM_NAMES
from midi_out.notation.words import with_signs

_USUAL_DRUMS = ("hat", "snare", "kick")
"""These always have a row, in this order from the top."""
_KEY_MOVES = (*range(6, 0, -1), *range(-1, -7, -1))
_ENERGY_WORDS = ("A whisper", "Quiet", "Steady", "Full", "All in")
_ROLES = (Role.HOOK, Role.LEAD, Role.HARMONY, Role.COMPING, Role.BASS, Role.DRUMS)


@screen.get("arrangement")
def arrangement(call: Call) -> dict[str, Any]:
    """Lay the whole song out, with the choices for the section in `place`."""
    source = song_source(call)
    song, score = source.song, source.score()
    html = call.html(
        "song/arrangement_view.html",
        place=place_asked(call, source),
        sections=[
            {
                "section": section,
                "asked": direction_texts(song, section),
                "energy": scored.energy,
                "key": scored.key and with_signs(str(scored.key)),
            }
            for section, scored in zip(song.sections, score.sections, strict=True)
        ],
        players=_players(score),
        choices=_choices(song),
    )
    return {"html": html}


@screen.get("band")
def band(call: Call) -> dict[str, Any]:
    """Give what the band plays in the section in `place`, in quarter notes from its start."""
    source = song_source(call)
    place = place_asked(call, source)
    song, score = source.written, source.score()
    section = song.sections[place]
    asked = direction_texts(song, section)
    riff = riff_of(song, score, section)
    notes = [
        {
            "start": note.start / QUARTER,
            "length": note.length / QUARTER,
            "pitch": str(note.pitch),
            "midi": note.pitch.midi,
        }
        for note in riff.notes
    ]
    length = riff.bars * song.meter.ticks() / QUARTER
    return {
        "parts": _rolls(source, place),
        "bass": {"typed": asked["bass"], "bars": riff.bars, "length": length, "notes": notes},
        "drums": {"typed": asked["drums"], **_step_grid(song, score, section)},
    }


def direction_texts(song: Song, section: SongSection) -> dict[str, str]:
    """Write each of a section's directions as it is typed. What the band chooses is empty."""
    texts = {}
    for name, direction in DIRECTIONS.items():
        value = getattr(section.directions, name)
        texts[name] = "" if value is None else direction.write(value, song.key, song.meter)
    return texts


def _players(score: Score) -> list[dict[str, Any]]:
    """List the players from the top of a score down, and whether each is heard in each section."""
    parts = sorted((*score.parts, *score.spare_parts), key=lambda part: _ROLES.index(part.role))
    firsts: dict[str, Part] = {}
    for part in parts:
        firsts.setdefault(player_name(part), part)
    return [
        {
            "name": name,
            "label": "Melody" if part.role.is_melody else part.name,
            "role": part.role.value,
            "plays": where_heard(score, name),
        }
        for name, part in firsts.items()
    ]


def _choices(song: Song) -> dict[str, dict[str, str]]:
    """Name what each direction may be, by the text that asks for it."""
    energies = zip(ENERGIES, _ENERGY_WORDS, strict=True)
    keys = {
        f"{move:+}": f"{'Up' if move > 0 else 'Down'} {abs(move)}: {song.key.moved(move)}"
        for move in _KEY_MOVES
    }
    return {
        "energy": {"": "The band’s", **{str(n): f"{n}: {word}" for n, word in energies}},
        "groove": {"": "The usual", **{feel.value: feel.value.capitalize() for feel in Feel}},
        "style": {"": "The song’s", **{name: name.capitalize() for name in built_in_names()}},
        "key": {"": "The song’s", **{move: with_signs(words) for move, words in keys.items()}},
        "harmony": {"": "The band’s", **{side.value: side.capitalize() for side in HarmonySide}},
    }


def _rolls(source: GameSource, place: int) -> list[dict[str, Any]]:
    """List the notes that each player is heard to play, as start, length and pitch."""
    score, section = source.score(), source.song.sections[place]
    end = score.span(score.sections[place]).stop
    start = end - section.length
    return [
        {
            "name": part.name,
            "role": part.role.value,
            "notes": [
                ((n.start - start) / QUARTER, (min(n.end, end) - n.start) / QUARTER, n.pitch.midi)
                for n in part.heard
                if start <= n.start < end
            ],
        }
        for part in score.parts
        if not part.role.is_melody
    ]


def _step_grid(song: Song, score: Score, section: SongSection) -> dict[str, Any]:
    beat = beat_of(song, score, section)
    others = [drum for drum in DRUM_NAMES if drum not in _USUAL_DRUMS]
    rows = [
        {
            "drum": drum,
            "is_shown": drum in _USUAL_DRUMS or drum in dict(beat),
            "steps": [
                (step.start / QUARTER, step.length / QUARTER, step.stroke)
                for step in row(beat, song.meter, drum)
            ],
        }
        for drum in (*others, *_USUAL_DRUMS)
    ]
    return {
        "rounds": pattern_bars(beat),
        "bars_a_round": bars_a_round(song.meter),
        "bar": song.meter.ticks() / QUARTER,
        "rows": rows,
    }
