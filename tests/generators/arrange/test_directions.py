"""Each direction does what it says, in its section and the bar before it, and nowhere else."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import pairwise
from statistics import mean

import pytest

from companion.pages.section_chart import section_charts
from generators.arrange.assemble import assemble, hook_alone
from generators.arrange.horns import Horn, written_for
from generators.arrange.lanes import beat_played, riff_played
from generators.arrange.typed_directions import DIRECTIONS
from generators.harmony.fit import can_hold
from generators.music.chords import chord_at
from generators.music.directions import Directions
from generators.music.meter import EIGHTH, HALF, METERS, QUARTER, WHOLE, Meter
from generators.music.pitch import Key
from generators.music.score import Role, Sound
from generators.music.score import SectionKind as Kind
from generators.music.song import Player
from generators.perform.tracks import perform
from generators.styles.reader import built_in_names
from tests.bands import (
    END,
    HAT,
    KICK,
    SNARE,
    C,
    arranged,
    band,
    check_for_clashes,
    section,
    written,
)
from tests.songs import chords_under, part, unarranged, well_played

STYLES = built_in_names()
CHART = "C F Am G C F G C"
TUNE = [(0, 2, 64), (2, 1, 62), (3, 1, 60), (4, 4, 67), (8, 6, 69), (16, 2, 72), (18, 2, 71)]
TUNE += [(20, 4, 69), (24, 6, 67), (56, 8, 60)]
FIRST, LAST = 8 * WHOLE, 16 * WHOLE
"""The ticks of the section that is directed."""
TYPED = {
    "mix": "drums=off, melody=-6, comping=on",
    "energy": "1",
    "groove": "half-time",
    "style": "swing",
    "key": "+3",
    "harmony": "both",
    "bass": "E2q. E2e G2q A2q",
    "drums": "kick=x..x x..., snare=..X. ..X.",
}


def song_with(kind=Kind.CHORUS, style="pop", **directions):
    before = section(Kind.VERSE, 1, CHART, lead=TUNE)
    directed = section(kind, 1, CHART, lead=TUNE, **directions)
    return written(before, directed, section(Kind.BRIDGE, 1, CHART, lead=TUNE), END, style=style)


@cache
def directed(kind=Kind.CHORUS, style="pop", **directions):
    return assemble(song_with(kind, style, **directions))


def inside(notes, stop=LAST):
    return [note.later(-FIRST) for note in notes if FIRST <= note.start < stop]


def places(score, drum, bars=7):
    """The eighths of a bar on which a drum is struck in most of the section's first bars."""
    notes = inside(part(score, "Drums"), FIRST + bars * WHOLE)
    ticks = [note.start % WHOLE for note in notes if note.pitch.midi == drum]
    return sorted(tick / EIGHTH for tick in set(ticks) if ticks.count(tick) > bars / 2)


@cache
def composed(style):
    song = unarranged(well_played(STYLES.index(style)), style=style)
    return song, assemble(song)


@pytest.mark.parametrize("name", DIRECTIONS)
@pytest.mark.parametrize("style", ["pop", "blues", "bossa-nova", "soul"])
def test_a_direction_changes_only_its_section_and_the_bar_before(style, name):
    song, plain = composed(style)
    index = song.sections.index(song.of_kind(Kind.CHORUS)[1])
    value = DIRECTIONS[name].read(TYPED[name], song.key, song.meter)
    sections = list(song.sections)
    sections[index] = replace(sections[index], directions=Directions(**{name: value}))
    changed = assemble(replace(song, sections=tuple(sections)))

    def struck(score):
        tracks = perform(score).tracks
        return {(track.name, n.start, n.pitch, n.velocity) for track in tracks for n in track.notes}

    ticks = {start for _, start, _, _ in struck(plain) ^ struck(changed)}
    bars = plain.sections[index].bars
    assert ticks
    assert plain.bar_lines[bars.start - 1] <= min(ticks)
    assert max(ticks) < plain.bar_lines[bars.stop]
    assert changed.sections[index].directions


def test_a_mix_leaves_parts_out_and_turns_them_down_on_top_of_the_songs():
    song = replace(song_with(mix="drums=off, piano=-6"), mix={"piano": -6})
    score = assemble(song)
    tracks = {track.name: track for track in perform(score).tracks}
    assert not any(FIRST <= note.start < LAST for note in tracks["Drums"].notes)
    volumes = [(t, m[2]) for t, m in tracks["Piano"].events if m[0] >> 4 == 0xB and m[1] == 7]
    assert volumes == [(0, 50), (FIRST, 35), (LAST, 50)]  # 70, less 6 and 12 dB at 40 a decade
    assert score.sections[1].directions == ("No drums", "Piano softer")
    assert "Drums" in set(score.players(score.sections[0])) - set(score.players(score.sections[1]))


def test_a_melody_that_is_off_is_still_written():
    score = directed(mix="melody=off")
    assert len(inside(score.melody)) == len(TUNE)
    assert "Lead" not in score.players(score.sections[1])


def test_a_mix_brings_in_a_player_whom_the_groove_or_the_song_leaves_out():
    assert not inside(part(directed(Kind.VERSE), "Strings"))
    assert inside(part(directed(Kind.VERSE, mix="strings=on"), "Strings"))
    score = assemble(replace(song_with(mix="drums=on"), mix={"drums": float("-inf")}))
    [drums] = [track for track in perform(score).tracks if track.name == "Drums"]
    assert {note.start // FIRST for note in drums.notes} == {1}


@pytest.mark.parametrize("style", STYLES)
def test_more_energy_is_more_players_more_notes_and_harder_ones(style):
    scores = [directed(Kind.VERSE, style, energy=level) for level in "12345"]
    notes = [inside(band(score), LAST - WHOLE) for score in scores]
    players = [len(score.players(score.sections[1])) for score in scores]
    assert [score.sections[1].energy for score in scores] == [1, 2, 3, 4, 5]
    assert players[0] <= players[1] <= players[4]
    assert players[0] < players[4]
    assert len(notes[0]) < min(map(len, notes[1:3])) <= max(map(len, notes[1:3])) < len(notes[4])
    weights = [sum(note.velocity for note in each) for each in notes]
    assert weights == sorted(weights)


def test_the_energy_that_the_arranger_chose_is_told_and_can_be_typed():
    assert [each.energy for each in directed().sections] == [2, 4, 2, 2]
    assert directed(energy="4").parts == directed().parts


@pytest.mark.parametrize(
    ("groove", "snare"), [(None, [2, 6]), ("half-time", [4]), ("double-time", [1, 3, 5, 7])]
)
def test_half_time_and_double_time_move_the_backbeat_and_not_the_melody(groove, snare):
    score = directed(groove=groove) if groove else directed()
    assert places(score, SNARE) == snare
    assert places(score, HAT)[:7] == list(range(7))
    assert score.melody == directed().melody


@pytest.mark.parametrize("meter", METERS, ids=str)
def test_half_time_has_fewer_backbeats_and_double_time_more_in_every_meter(meter):
    def backbeats(**directions):
        score = arranged(section(Kind.CHORUS, 1, "C " * 8, meter=meter, **directions))
        notes = [n for n in part(score, "Drums") if n.start < 3 * meter.ticks()]
        return sum(note.pitch.midi == SNARE and note.velocity > 60 for note in notes)

    assert 0 < backbeats(groove="half-time") < backbeats(groove="double-time")


@pytest.mark.parametrize("style", STYLES)
def test_stops_are_short_hits_on_the_changes_and_held_notes_fill_their_bars(style):
    for groove, lengths in (("stops", range(QUARTER + 1)), ("held", [WHOLE])):
        score = directed(style=style, groove=groove)
        assert {n.start for n in inside(band(score), LAST - WHOLE)} == set(
            range(0, 7 * WHOLE, WHOLE)
        )
        assert all(note.length in lengths for note in inside(part(score, "Bass")))


def test_another_styles_grooves_and_swing_are_played_on_the_songs_instruments():
    song, plain = song_with(style="rock"), directed(style="rock")
    chorus = replace(song.sections[1], directions=Directions(style="swing"))
    score = assemble(replace(song, sections=(song.sections[0], chorus, *song.sections[2:])))
    assert [(p.name, p.sound) for p in score.parts] == [(p.name, p.sound) for p in plain.parts]
    beats = {note.start for note in inside(part(score, "Bass")) if note.start % QUARTER == 0}
    assert len(beats) == 32  # it walks
    [drums] = [track for track in perform(score).tracks if track.name == "Drums"]
    rides = [note.start for note in drums.notes if note.pitch == 51]
    assert {tick % QUARTER for tick in rides if FIRST <= tick < LAST} == {0, 312}  # 65%
    assert all(tick % (EIGHTH // 2) == 0 for tick in rides if tick >= LAST)
    assert score.sections[1].directions == ("Swing groove", "Swung eighths")


@pytest.mark.parametrize("typed", ["+2", "D"])
def test_a_key_change_sounds_prints_and_is_advised_in_the_new_key(typed):
    score, plain, new = directed(key=typed), directed(), Key.parse("D")
    assert perform(score).key_changes == ((FIRST, new), (LAST, C))
    assert [str(note.pitch) for note in inside(score.melody)[:3]] == ["F#4", "E4", "D4"]
    assert score.sections[1].advice.scale.startswith("D major: D E F# G A B C#")
    for moved, home in zip(score.parts, plain.parts, strict=True):
        up = 0 if home.role is Role.DRUMS else 2
        assert [n.pitch.midi for n in inside(moved.notes, LAST - WHOLE)] == [
            n.pitch.midi + up for n in inside(home.notes, LAST - WHOLE)
        ]
    horn = written_for(score, Horn.B_FLAT)
    assert [str(key) for _, key in horn.key_changes] == ["E major", "D major"]
    assert horn.sections[1].advice.scale.startswith("E major")


def test_the_bar_before_a_key_change_ends_on_the_new_dominant():
    score = directed(key="+2")
    around = [(c.tick - FIRST, c.symbol) for c in score.chords if abs(c.tick - FIRST) <= WHOLE]
    assert around == [(-WHOLE, "C"), (-HALF, "A7"), (0, "D"), (WHOLE, "G")]
    assert (FIRST - HALF, 9) in {(n.start, n.pitch.midi % 12) for n in part(score, "Bass")}
    held = next(note for note in score.melody if note.start == FIRST - WHOLE)
    assert held.end == FIRST - HALF  # a C would clash with the C# of A7
    assert str(chord_at(score.chords, LAST - 1)) == "G7"  # and back


def test_two_sections_in_one_new_key_need_no_turn_between_them():
    form = [section(Kind.CHORUS, number, "C F", key="+1") for number in (1, 2)]
    score = arranged(*form)
    assert [change.symbol for change in score.chords] == ["Db", "Gb"] * 2
    assert score.key_changes == ((0, Key.parse("Db")),)
    assert [each.directions for each in score.sections] == [("Key change",), ()]


def test_a_key_of_another_mode_moves_its_section_degree_for_degree():
    score = directed(key="Dm")
    assert [str(note.pitch) for note in inside(score.melody)[:3]] == ["F4", "E4", "D4"]
    assert [str(chord_at(score.chords, FIRST + bar * WHOLE)) for bar in range(3)] == [
        "Dm",
        "Gm",
        "Bb",
    ]


def test_a_sections_chart_counts_its_numerals_in_its_own_key():
    chorus = section_charts(directed(key="+2", groove="held")).split("<article>")[2]
    assert "Key change · Held chords" in chorus
    assert '<b>D</b> <span class="numeral">I</span>' in chorus


@pytest.mark.parametrize("style", STYLES[::3])
@pytest.mark.parametrize(("side", "sign"), [("above", 1), ("below", -1)])
def test_a_harmony_can_be_sung_beside_the_melody(style, side, sign):
    song, _ = composed(style)
    asked = Directions(harmony=DIRECTIONS["harmony"].read(side, C, Meter()))
    score = assemble(
        replace(song, sections=tuple(replace(s, directions=asked) for s in song.sections))
    )
    voice = part(score, "Harmony")
    assert [note.start for note in voice] == [note.start for note in score.melody]
    apart = [sign * (a.pitch.midi - b.pitch.midi) for a, b in zip(voice, score.melody, strict=True)]
    assert all(3 <= semitones <= 12 for semitones in apart)
    assert mean(semitones in (3, 4, 8, 9) for semitones in apart) > 0.75
    leaps = [abs(b.pitch.midi - a.pitch.midi) for a, b in pairwise(voice) if b.start == a.end]
    assert mean(leap <= 4 for leap in leaps) > 0.7
    for note in (note for note in voice if note.length >= HALF):
        assert can_hold(chords_under(score, note)[-1], note.pitch.midi)
    check_for_clashes(
        replace(score, parts=(*score.parts[2:-1], replace(score.parts[0], notes=voice)))
    )
    assert perform(score).tracks[-1].name == "Harmony"


def test_a_harmony_may_be_on_both_sides_or_on_none():
    first = [n.pitch.midi for n in inside(part(directed(harmony="both"), "Harmony")) if not n.start]
    assert first == [60, 67]  # around the E of a C chord
    assert not part(directed(harmony="none"), "Harmony")


@pytest.mark.parametrize("style", STYLES)
def test_a_riff_is_played_as_typed_in_any_home_key_and_the_kick_takes_it_up(style):
    song = replace(song_with(style=style, bass=TYPED["bass"]), home_key=Key.parse("F#"))
    score = assemble(song)
    riff = [(0, 720, "E2"), (720, 240, "E2"), (960, 480, "G2"), (1440, 480, "A2")]
    played = [(n.start % WHOLE, n.length, str(n.pitch)) for n in inside(part(score, "Bass"))]
    assert played == riff * 8
    assert places(score, KICK) == [0, 3, 4, 6]


def test_a_riff_is_played_out_before_a_change_of_key_and_the_dominant_waits_for_it():
    verse = section(Kind.VERSE, 1, "C C", bass="C2q E2q G2q Ab2q")
    score = arranged(verse, section(Kind.CHORUS, 1, "C C", key="+1"))
    played = [str(note.pitch) for note in part(score, "Bass") if note.start < 2 * WHOLE]
    assert played == ["C2", "E2", "G2", "Ab2"] * 2
    assert (score.chords[1].tick, score.chords[1].symbol) == (2 * WHOLE - QUARTER, "Ab7")


@pytest.mark.parametrize("style", ["pop", "blues", "ballad"])
@pytest.mark.parametrize(
    "riff, heard",
    [
        ("G2h. re B1e | C2h E2h", "G B C E"),  # typed for the last bar too
        ("G2h. re B1e", "G B C"),  # the last chord's root, in place of another round
    ],
)
def test_every_note_of_a_riff_is_heard_at_the_songs_end(style, riff, heard):
    outro = section(Kind.OUTRO, 1, "G C", lead=[(7, 9, 72)], bass=riff)
    names = [str(note.pitch.name) for note in part(arranged(outro, style=style), "Bass")]
    assert names == heard.split()


@pytest.mark.parametrize(
    "side, tune, sung",
    [("below", (41, 43, 48), [None, 40, 43]), ("above", (81, 79, 76), [84, 84, 79])],
)
def test_a_harmony_rests_where_nobody_could_sing_it(side, tune, sung):
    lead = [(4 * at, 4, midi) for at, midi in enumerate(tune)]
    voice = part(arranged(section(Kind.CHORUS, 1, "C C", lead=lead, harmony=side)), "Harmony")
    by_tick = {note.start: note.pitch.midi for note in voice}
    assert [by_tick.get(tick) for tick in (0, HALF, WHOLE)] == sung


def test_a_player_called_harmony_does_not_share_the_harmony_voices_part():
    verse = section(Kind.VERSE, 1, "C", hook=[(0, 8, 64)], harmony="above")
    player = Player("Harmony", "Harmony", Sound())
    score = arranged(replace(verse, player="Harmony"), players=(player,))
    assert [note.pitch.midi for note in part(score, "Harmony")] == [64]
    assert [note.pitch.midi for note in part(score, "Harmony voice")] == [67]


def test_an_instrument_called_harmony_does_not_share_the_harmony_voices_part(tmp_path):
    pop = files("generators.styles").joinpath("pop.toml").read_text("utf-8")
    (tmp_path / "own.toml").write_text(pop.replace("Piano", "Harmony"), "utf-8")
    chorus = section(Kind.CHORUS, 1, "C", lead=[(0, 8, 64)], harmony="above")
    score = arranged(chorus, style=str(tmp_path / "own.toml"))
    roles = {each.name: each.role for each in score.parts}
    assert (roles["Harmony"], roles["Harmony voice"]) == (Role.COMPING, Role.HARMONY)
    assert [note.pitch.midi for note in part(score, "Harmony voice")] == [67]


def test_a_riff_moves_with_its_sections_key_and_onto_the_bass():
    assert str(inside(part(directed(key="+2", bass="C2w"), "Bass"))[0].pitch) == "D2"
    assert str(inside(part(directed(bass="E5h G5h"), "Bass"))[0].pitch) == "E4"
    assert not inside(part(directed(bass="none"), "Bass"))


@pytest.mark.parametrize("style", STYLES)
def test_a_beat_is_all_that_the_drummer_plays_and_the_bass_locks_to_its_kick(style):
    score = directed(style=style, drums=TYPED["drums"])
    bar = [(0, KICK), (2, SNARE), (3, KICK), (4, KICK), (6, SNARE)]
    played = [(n.start % WHOLE / EIGHTH, n.pitch.midi) for n in inside(part(score, "Drums"))]
    assert played == bar * 8
    assert [n.start % WHOLE / EIGHTH for n in inside(part(score, "Bass"))] == [0, 3, 4] * 8


def test_the_hook_alone_takes_no_directions():
    hook = [(0, 4, 72), (4, 4, 69)]
    song = written(section(Kind.CHORUS, 1, "C F", hook=hook, key="+2", harmony="above"))
    assert [[n.pitch.midi for n in p.notes] for p in hook_alone(song).parts] == [[72, 69]]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("meter", ["4/4", "3/4", "6/8", "5/4"])
def test_what_bass_and_drums_played_can_be_typed_back(style, meter):
    meter = Meter.parse(meter)
    first = section(Kind.CHORUS, 1, CHART, meter=meter, key="+2")
    last = section(Kind.OUTRO, 1, "C", meter=meter, key="+2")
    score = arranged(first, last, style=style)
    played = {
        "bass": riff_played(score, score.sections[0], first),
        "drums": beat_played(score, score.sections[0], first),
    }
    typed = {name: DIRECTIONS[name].write(value, C, meter) for name, value in played.items()}
    again = arranged(
        section(Kind.CHORUS, 1, CHART, meter=meter, key="+2", **typed), last, style=style
    )

    def notes(score, name):
        return {(n.start, n.pitch.midi) for n in part(score, name) if n.start < 7 * meter.ticks()}

    assert notes(again, "Bass") == notes(score, "Bass")
    old, new = notes(score, "Drums"), notes(again, "Drums")
    assert len(old & new) > 0.8 * len(old | new)
