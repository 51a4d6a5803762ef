"""What each song option changes, and what it promises to leave alone."""

from functools import cache

import pytest

from generators.arrange.assemble import assemble, hook_alone
from generators.compose.options import SongOptions
from generators.compose.song import outline
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key, Mode
from generators.music.score import Role
from generators.styles.reader import built_in_names
from tests.songs import (
    BRIDGE,
    CHORUS,
    EXTREME,
    TRADE,
    VERSE,
    brief,
    changes,
    chords_under,
    part,
    played,
    seconds,
    sections,
    song,
    unarranged,
    well_played,
)

GAMES = [well_played(number) for number in range(100, 103)]
first_take = cache(song)


def by_section(score):
    """Each without its last bar, which leads into the next and may start an eighth early."""

    def body(section):
        chords, notes = played(score, section)
        stop = len(score.span(section)) - score.bars[0].ticks() - 240
        before = {name: [n for n in own if n[0] < stop] for name, own in notes.items()}
        return chords, {name: own for name, own in before.items() if own}

    return {section.name: body(section) for section in score.sections}


def changed_sections(before, after):
    old, new = by_section(before), by_section(after)
    return {name.split()[0] for name in old.keys() & new.keys() if old[name] != new[name]}


def test_the_same_game_gives_the_same_song():
    assert song() == assemble(unarranged())


@pytest.mark.parametrize("tonic", ["C#", "Eb", "F#", "Gb", "Ab", "B"])
def test_another_tonic_only_transposes(tonic):
    home, moved = first_take(key=Key.parse("C")), song(key=Key.parse(tonic))
    interval = moved.key.tonic.pitch_class
    for old, new in zip(home.parts, moved.parts, strict=True):
        pairs = list(zip(old.notes, new.notes, strict=True))
        assert all((a.start, a.length) == (b.start, b.length) for a, b in pairs)
        shifts = {b.pitch.midi - a.pitch.midi for a, b in pairs}
        assert {shift % 12 for shift in shifts} == {0 if old.role is Role.DRUMS else interval}
        assert len(shifts) == 1 or old.role is Role.BASS
    assert all(28 <= note.pitch.midi <= 55 for note in part(moved, "Bass"))
    assert all(note.pitch.name in moved.key.scale for note in part(moved, "Hook"))
    assert all(abs(change.chord.root.alter) <= 1 for change in moved.chords)


@pytest.mark.parametrize("mode", Mode)
def test_a_mode_is_heard_in_the_hook_and_the_last_chord(mode):
    key = Key.parse(f"D {mode}")
    score = song(key=key)
    assert {note.pitch.name for note in part(score, "Hook")} <= set(key.scale)
    assert score.chords[-1].chord.tones[:3] == key.scale[0:5:2]


@pytest.mark.parametrize("tempo", [30, 70, 140, 300])
def test_another_tempo_changes_no_sections_notes(tempo):
    usual, other = first_take(), song(tempo=tempo)
    assert other.tempo == tempo
    assert by_section(usual).keys() <= by_section(other).keys()
    has_another_last_chorus = len(other.sections) > len(usual.sections)
    assert changed_sections(usual, other) <= ({"Chorus"} if has_another_last_chorus else set())
    assert seconds(other) >= 150


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["intro", "verse", "chorus", "solo", "trade", "bridge", "outro"])
def test_a_take_of_a_section_changes_that_section_alone(game, name):
    assert changed_sections(first_take(game), song(game, takes={name: 2})) == {name.title()}


@pytest.mark.parametrize("style", built_in_names())
@pytest.mark.parametrize("role", [Role.LEAD, Role.BASS, Role.DRUMS, Role.COMPING])
def test_a_take_of_a_part_changes_that_part_alone(style, role):
    first, second = first_take(style=style), song(style=style, takes={role.value: 2})
    changed = {a.role for a, b in zip(first.parts, second.parts, strict=True) if a != b}
    assert first.chords == second.chords
    if role is not Role.LEAD:
        assert changed == {role}
        return
    # The chord instruments are voiced around the new lead.
    assert changed - {Role.COMPING} == {role}


@pytest.mark.parametrize("game", GAMES)
def test_another_take_keeps_the_hook_and_changes_the_rest(game):
    first, second = first_take(game), song(game, take=2)
    assert (first.key, first.tempo, first.style) == (second.key, second.tempo, second.style)
    assert part(first, "Hook") == part(second, "Hook")
    assert part(first, "Lead") != part(second, "Lead")
    assert first.chords != second.chords


@pytest.mark.parametrize(
    ("box", "name"), [(0, "Verse 1"), (1, "Verse 2"), (3, "Bridge"), (4, "Outro")]
)
def test_each_suit_in_a_box_is_heard_in_its_section_alone(box, name):
    songs = [by_section(song(brief(themes="HSDDC"[:box] + s + "HSDDC"[box + 1 :]))) for s in "HDCS"]
    assert len({repr(found[name]) for found in songs}) == 4
    later_verses = {"Verse 3": None} if box == 1 else {}  # they go on with the second
    assert len({repr(found | {name: None} | later_verses) for found in songs}) == 1


@pytest.mark.parametrize("length", [60, 75, 100, 150, 240, 600, 3600])
@pytest.mark.parametrize(
    ("hook", "style", "beats"),
    [(EXTREME[0], "ballad", 6), (EXTREME[1], "swing", 3), (EXTREME[3], "lo-fi", 4)],
)
def test_a_length_is_met_within_a_tenth(length, hook, style, beats):
    made = unarranged(brief(hook), style=style, meter=Meter(beats), length=length)
    assert made.seconds == pytest.approx(length, rel=0.1)
    assert sections(made, CHORUS)


@pytest.mark.parametrize("length", [60, 3600])
def test_the_band_plays_the_whole_length(length):
    score = song(brief(EXTREME[3]), style="lo-fi", length=length)
    assert seconds(score) == pytest.approx(length, rel=0.1)
    assert sections(score, CHORUS)


def test_a_shorter_song_drops_trade_then_a_chorus_then_the_bridge_then_a_verse():
    seen = set()
    for length in range(60, 180, 6):
        score = outline(brief(), SongOptions(style="ballad", length=length))
        dropped = (
            not sections(score, TRADE),
            len(sections(score, CHORUS)) < 3,
            not sections(score, BRIDGE),
            len(sections(score, VERSE)) < 2,
        )
        assert list(dropped) == sorted(dropped, reverse=True)
        seen.add(sum(dropped))
    assert {0, 4} < seen


def test_staff_pitches_are_the_treble_lines_under_the_key_signature():
    game = brief("1q 2q 3q 4q 5q 4q 3q 2h")
    names = [str(note.pitch) for note in part(song(game, staff_pitches=True), "Hook")[:5]]
    assert names == ["E4", "G4", "B4", "D5", "F5"]
    in_g = song(game, staff_pitches=True, key=Key.parse("G"))
    assert [str(note.pitch) for note in part(in_g, "Hook")[:5]] == ["E4", "G4", "B4", "D5", "F#5"]


@pytest.mark.parametrize(
    "chart", ["Am | F | C G | E7", "Dm7 | G7 | Cmaj7", "C | N.C. | Ab | Bb | C | %"]
)
def test_typed_chords_are_played_as_typed(chart):
    score = song(key=Key.parse("C"), chords={"verse": chart})
    typed = chart.replace("|", "").replace("%", "").split()
    for verse in sections(score, VERSE):
        assert len(verse.bars) % (chart.count("|") + 1) == 0
        assert [str(chord or "N.C.") for _, chord in changes(score, verse)][: len(typed)] == typed
    for note in part(score, "Lead"):
        for chord in filter(None, chords_under(score, note) if note.length >= 960 else ()):
            assert note.pitch.midi % 12 in {
                *chord.pitch_classes,
                *((chord.root.pitch_class + n) % 12 for n in (2, 9)),
            }


@pytest.mark.parametrize(
    ("hook", "themes"), [("", ""), ("3w", "H"), ("1h 5e 4e", ""), ("", "SCDHH")]
)
def test_an_unreleased_game_makes_music_too(hook, themes):
    score = song(brief(hook, themes))
    assert 150 <= seconds(score) <= 240
    assert part(score, "Lead")
    assert part(score, "Bass")
    assert bool(part(score, "Hook")) == bool(hook)


def test_the_hook_alone_is_the_songs_first_statement():
    alone = hook_alone(unarranged(key=Key.parse("E")))
    assert [p.name for p in alone.parts] == ["Hook"]
    assert [n[:3] for n in part(alone, "Hook")] == [
        n[:3] for n in part(song(key=Key.parse("E")), "Hook")[:8]
    ]
    assert len(alone.bars) in (2, 4, 8)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tempo": 29}, "30 to 300"),
        ({"length": 3601}, "60 minutes"),
        ({"length": 5}, "longer"),
        ({"meter": Meter(5, 8)}, "12/8"),
        ({"style": "polka"}, "bossa-nova"),
        ({"chords": {"verse": "C | Q7"}}, "Q7"),
    ],
)
def test_what_cannot_be_done_says_why(options, cause):
    with pytest.raises(CompanionError, match=cause):
        song(**options)


def test_forty_games_give_many_styles_and_choruses():
    songs = [unarranged(well_played(number)) for number in range(40)]
    assert len({s.style for s in songs}) >= 6
    choruses = {
        tuple(s.key.semitones_to(change.chord.root) for change in sections(s, CHORUS)[0].chords)
        for s in songs
    }
    assert len(choruses) >= 20
