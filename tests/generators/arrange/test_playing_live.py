"""The band a bar at a time: its habits through a long solo, and what a live player can do to it."""

from collections import Counter
from dataclasses import replace
from functools import cache
from statistics import mean

import pytest

from generators.arrange import band as band_module
from generators.arrange.assemble import assemble
from generators.arrange.band import Band
from generators.arrange.live import Live, Soloist
from generators.music.chords import Chord, ChordChange
from generators.music.directions import Directions
from generators.music.messages import channel_of
from generators.music.meter import HALF, WHOLE
from generators.music.pitch import Key
from generators.music.score import Role
from generators.music.score import SectionKind as Kind
from generators.perform.tracks import perform, perform_bar, spare_set_up
from generators.styles.reader import built_in_names
from tests.bands import END, arranged, band, section, written
from tests.songs import part, unarranged, well_played

STYLES = built_in_names()
CHART = "C Am F G "


@cache
def long_solo(style):
    return arranged(section(Kind.SOLO, 1, CHART * 16), END, style=style)


def solo_band(style, **options):
    return Band(written(section(Kind.SOLO, 1, CHART * 4), END, style=style, **options))


def through(players, bars, live):
    played, found = None, []
    for bar in bars:
        played = players.play(bar, live, played)
        found.append(played)
    return found


def notes_of(bars, *left_out):
    return [
        n for bar in bars for name, own in bar.notes.items() if name not in left_out for n in own
    ]


def chords_of(bars):
    return notes_of(bars, "Bass", "Drums")


@pytest.mark.parametrize("style", STYLES)
def test_a_long_solo_is_not_played_on_repeat(style):
    score, size = long_solo(style), 4 * WHOLE
    bass = part(score, "Bass")
    lines = {
        tuple((n.start % size, n.pitch.midi) for n in bass if n.start // size == count)
        for count in range(16)
    }
    parts = (p.notes for p in score.parts if p.role is Role.COMPING)
    main = max(parts, key=lambda notes: len({note.start // WHOLE for note in notes}))
    rhythms = Counter(
        frozenset(n.start % WHOLE for n in main if n.start // WHOLE == bar) for bar in range(64)
    )
    most_lines, most_bars = (0.15, 0.3) if style == "swing" else (0.6, 0.7)
    assert 1 - len(lines) / 16 <= most_lines
    assert max(rhythms.values()) / 64 <= most_bars


@pytest.mark.parametrize("style", STYLES)
def test_a_long_solo_builds(style):
    notes = band(long_solo(style))
    first, middle, last = (
        [n.velocity for n in notes if bar <= n.start // WHOLE < bar + 8] for bar in (0, 24, 56)
    )
    assert len(last) > 1.5 * len(first)
    assert sum(first) < sum(middle) < sum(last)


def test_solos_in_a_row_build_as_one():
    players = Band(written(*(section(Kind.SOLO, n, CHART * 2) for n in range(1, 9)), END))
    assert [players.play(bar).energy for bar in range(0, 64, 8)] == [2, 2, 3, 3, 3, 4, 4, 5]


def test_a_style_without_freedom_keeps_to_its_chord_patterns(tmp_path):
    style = tmp_path / "strict.toml"
    style.write_text('based-on = "pop"\nfreedom = 0\n', encoding="utf-8")
    bars = through(solo_band(str(style)), range(8), Live())
    assert len({frozenset(n.start % WHOLE for n in bar.notes["Piano"]) for bar in bars}) == 1


@pytest.mark.parametrize("style", ["swing", "funk", "soul"])
def test_the_first_pass_with_nobody_playing_is_the_export_message_for_message(style):
    song = unarranged(well_played(2), style=style)
    directed = replace(song.sections[1], directions=Directions(mix=(("drums", float("-inf")),)))
    song = replace(song, sections=(song.sections[0], directed, *song.sections[2:]))
    score = assemble(song)
    live = {}
    for bar in through(Band(song), range(len(score.bars)), Live()):
        for track in perform_bar(score, bar.notes):
            live.setdefault(track.name, []).extend(track.notes)
    exported = [track for track in perform(score).tracks if not track.role.is_melody]
    assert {name: sorted(notes) for name, notes in live.items()} == {
        track.name: list(track.notes) for track in exported
    }


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("kind", [Kind.SOLO, Kind.CHORUS])
def test_every_pass_differs_and_is_the_same_when_asked_again(style, kind):
    players = Band(written(section(kind, 1, CHART * 2), END, style=style))

    def one_pass(number):
        notes = notes_of(through(players, range(8), Live(pass_number=number)))
        return frozenset((note.start, note.pitch) for note in notes)

    assert len({one_pass(number) for number in range(1, 7)}) == 6
    assert one_pass(3) == one_pass(3)


@pytest.mark.parametrize("style", STYLES)
def test_the_band_rises_and_falls_within_a_bar(style):
    soft, loud = (
        notes_of(through(solo_band(style), range(4), Live(lift=lift, soloist=Soloist.PLAYING)))
        for lift in (-1, 1)
    )
    assert mean(n.velocity for n in loud) >= mean(n.velocity for n in soft) + 10
    assert len(loud) >= 1.25 * len(soft)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("register", [range(48, 65), range(60, 84)])
def test_chord_parts_thin_out_and_leave_the_players_register(style, register):
    players = Band(written(section(Kind.CHORUS, 1, CHART * 2), END, style=style))
    alone = chords_of(through(players, range(4), Live()))
    under = chords_of(through(players, range(4), Live(soloist=Soloist.PLAYING, register=register)))
    assert 0 < len(under) < 0.85 * len(alone)
    assert mean(note.pitch.midi in register for note in under) < 0.25


@pytest.mark.parametrize("style", STYLES)
def test_an_instrument_answers_in_the_players_gap(style):
    players = solo_band(style)
    answer = players.play(1, Live(soloist=Soloist.PAUSING, last_notes=(76, 74, 72)))
    name = players.style.answers
    line = sorted(set(answer.notes[name]) - set(players.play(1).notes.get(name, ())))
    starts = Counter(note.start for note in line)
    assert sum(count == 1 for count in starts.values()) >= 3


@pytest.mark.parametrize("style", STYLES)
def test_the_band_plays_a_held_chord_from_its_beat_on(style):
    players, chord = solo_band(style, home_key=Key.parse("E")), Chord.parse("Ebm")
    before = players.play(0)
    led = players.play(1, Live(chords=(ChordChange(HALF, chord),)), before)
    held = players.play(2, Live(chords=(ChordChange(0, chord),)), led)
    bass = {note.start: str(note.pitch.name) for note in led.notes["Bass"]}
    assert (bass[WHOLE], bass[WHOLE + HALF]) == ("A", "Eb")
    later = [note for note in chords_of([led, held]) if note.end > WHOLE + HALF]
    assert later
    assert {note.pitch.midi % 12 for note in later} <= chord.pitch_classes


@pytest.mark.parametrize("style", STYLES)
def test_the_band_can_start_in_the_middle_of_a_chord(style):
    played = Band(written(section(Kind.VERSE, 1, "F " * 8), END, style=style)).play(5)
    first = played.notes["Bass"][0]
    assert (first.start, str(first.pitch.name)) == (5 * WHOLE, "F")
    assert chords_of([played])


def test_a_player_who_comes_in_only_live_has_a_channel_and_a_sound():
    song = written(
        section(Kind.VERSE, 1, CHART, energy="1"), section(Kind.OUTRO, 1, "C", energy="1")
    )
    score = assemble(song)
    assert not part(score, "Strings")
    tracks = perform_bar(score, Band(song).play(0, Live(lift=4)).notes)
    channels = {track.name: track.notes[0].channel for track in tracks}
    assert len(set(channels.values())) == len(channels) == 5
    spares = {t.name: channel_of(t.events[0].message) for t in spare_set_up(score)}
    assert spares["Strings"] == channels["Strings"]


def test_an_edit_to_one_section_arranges_only_that_one_again(monkeypatch):
    form = [section(Kind.VERSE, number, "C G", lead=[(0, 4, 64)]) for number in range(1, 101)]
    first = assemble(written(*form))
    arranged_bars, kick = [], band_module.kick
    monkeypatch.setattr(
        band_module, "kick", lambda bar, walks: arranged_bars.append(bar) or kick(bar, walks)
    )
    form[50] = section(Kind.VERSE, 51, "C Dm", lead=[(0, 4, 67)])
    assert assemble(written(*form)) != first
    assert {bar.passage.section.number for bar in arranged_bars} == {51}
