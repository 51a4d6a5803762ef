from dataclasses import replace
from statistics import median

import pytest

from companion.demos.opening import demo_of
from companion.overdubs.options import BarRange
from generators.analysis.corrections import Corrections
from generators.analysis.evidence.tracks import track_notes
from generators.music.errors import CompanionError
from generators.music.messages import Controller, bend, control
from generators.music.performance import Event, Track
from generators.overdub.channels import Channels
from tests import demos
from tests.demos import ACCENTS, BAR, REAL, demo, overdub
from tests.generators.overdub import marks

DOS = ("mimic", "ambiance", "counterpoint", "rhythm", "oppose")
VOICE, PIANO, BASS, DRUMS = demos.band().tracks


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize("do", DOS)
def test_a_track_is_changed_on_its_own_channel(name, do):
    made = overdub(demo(name), do, "alter")
    old, new = made.replaces.notes, made.track.notes
    assert made.track.name.startswith("Overdub") and made.replaces.name in made.sentence
    assert set(new) != set(old)
    assert {note.channel for note in new} == {note.channel for note in old}
    assert abs(median(n.pitch for n in new) - median(n.pitch for n in old)) <= 19


def test_with_no_track_named_it_is_the_accompaniment_and_the_others_are_offered():
    made = overdub(demo(), "ambiance", "alter")
    assert made.replaces.name == "Piano"
    assert made.notices == ("‹track› alters another: 'Voice', 'Bass', 'Drums'.",)


def test_ambiance_holds_the_tracks_own_voicings():
    played = overdub(demo(), "ambiance", "alter", track="piano").track.notes
    assert marks.most_onsets_in_a_bar(demo(), played) == 1
    assert [note.pitch for note in played if note.start == BAR] == list(demos.TRIADS[1])


def test_rhythm_puts_the_tunes_own_notes_on_the_accents():
    played = overdub(demo(), "rhythm", "alter", track="voice").track.notes
    assert [(n.start, n.pitch) for n in played[:3]] == list(zip(ACCENTS, (76, 74, 67), strict=True))


def test_mimic_gives_the_bass_the_tunes_shape_in_its_own_register():
    played = overdub(demo(), "mimic", "alter", track="bass").track.notes
    assert marks.share(m > 0 for m in marks.motions(marks.with_the_melody(demo(), played))) >= 0.8
    assert max(note.pitch for note in played) <= 55


def test_oppose_turns_the_tune_upside_down():
    played = overdub(demo(), "oppose", "alter", track="voice").track.notes
    assert marks.share(m < 0 for m in marks.motions(marks.with_the_melody(demo(), played))) >= 0.9


def test_drums_stay_drums():
    played = overdub(demo(), "mimic", "alter", track="drums").track.notes
    assert {(note.channel, note.pitch) for note in played[:12]} == {(9, 43), (9, 47), (9, 50)}


@pytest.mark.parametrize("do", DOS)
def test_a_piano_that_has_both_keeps_the_tune_and_changes_the_accompaniment(do):
    both = Track.of("Piano", [n._replace(channel=0) for n in (*VOICE.notes, *PIANO.notes)])
    on = demo_of(demos.performance(both, bars=18))
    played = overdub(on, do, "alter").track.notes
    assert {(n.start, n.pitch) for n in on.melody} < {(n.start, n.pitch) for n in played}
    assert len({note[:3] for note in played} - {note[:3] for note in both.notes}) > 30


def test_a_new_line_in_a_piano_that_has_both_keeps_the_bass_too():
    both = Track.of("Piano", [n._replace(channel=0) for n in (*VOICE.notes, *BASS.notes)])
    played = overdub(demo_of(demos.performance(both, bars=18)), "mimic", "alter").track.notes
    assert {note[:3] for note in BASS.notes} < {note[:3] for note in played}


def test_overdrive_is_turned_down_to_the_tracks_place_in_the_mix_and_back_after():
    made = overdub(demo(), "ambiance", "alter", "overdriven", bars=BarRange(3, 4), track="Piano")
    volumes = [Channels([made.track]).value(1, Controller.VOLUME, n * BAR) for n in (1, 2, 4)]
    assert volumes[0] == volumes[2] == 100 > volumes[1]


def test_other_bars_keep_their_notes_and_their_sound():
    made = overdub(
        demo(), "oppose", "alter", "overdriven otherworldly", bars=BarRange(3, 4), take=2
    )

    def outside(notes):
        return [note for note in notes if not 2 * BAR <= note.start < 4 * BAR]

    assert outside(made.track.notes) == outside(PIANO.notes)
    assert made.sentence.startswith("In bars 3 to 4, 'Piano' now opposes")
    channels = Channels([made.track])
    assert [channels.program(1, bar * BAR) for bar in (1, 3, 4)] == [0, 30, 0]
    assert [channels.value(1, Controller.CHORUS, bar * BAR) for bar in (1, 3, 4)] == [0, 64, 0]
    assert channels.value(1, Controller.EXPRESSION, 4 * BAR) == 127


def test_a_track_stays_as_it_was_where_there_is_no_melody_to_mimic():
    short = Track.of("Voice", [note for note in VOICE.notes if note.start < 4 * BAR])
    on = demo_of(
        replace(demos.band(), tracks=(short, PIANO, BASS)), Corrections(melody_track="Voice")
    )
    played = overdub(on, "mimic", "alter", track="Piano").track.notes
    assert [n for n in played if n.start >= 4 * BAR] == [
        n for n in PIANO.notes if n.start >= 4 * BAR
    ]


def test_a_track_that_shares_its_channel_moves_to_a_free_one_with_its_sound():
    low = Track.of("Left", [note._replace(channel=0) for note in BASS.notes])
    on = demo_of(replace(demos.band(), tracks=(VOICE, low)))
    track = overdub(on, "rhythm", "alter", "lagged", track="Left").track
    assert {message[0] & 0x0F for _, message in track.events} == {1}
    assert Channels([track]).program(1, 0) == 73


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ({"track": "tuba"}, "The parts are 'Voice', 'Piano', 'Bass', 'Drums'"),
        ({"track": "s"}, "could be 'Bass' or 'Drums'"),
        ({"bars": BarRange(9, 10)}, "plays nothing in those bars"),
        ({"bars": BarRange(40, 44)}, "Choose from 1 to 18"),
    ],
)
def test_what_cannot_be_altered_is_explained(order, message):
    with pytest.raises(CompanionError, match=message):
        overdub(demo(), "rhythm", "alter", **order)


def with_events(track, events):
    return Track.of(track.name, track.notes, (Event(*event) for event in events))


def test_a_tune_that_is_kept_keeps_its_bends_and_a_new_one_has_none():
    bends = [(BAR + 100, bend(0, 12000)), (BAR + 400, bend(0))]
    on = demo_of(replace(demos.band(), tracks=(with_events(VOICE, bends), PIANO, BASS)))
    assert set(bends) <= set(overdub(on, "mimic", "alter", track="Voice").track.events)
    assert bends[0] not in overdub(on, "oppose", "alter", track="Voice").track.events


def test_the_pedal_stays_in_the_bars_that_stay():
    gappy = Track.of("Voice", [note for note in VOICE.notes if note.start // BAR not in (2, 3)])
    pedal = [(BAR + 10, control(1, Controller.SUSTAIN, 127))]
    pedal += [(3 * BAR + at, control(1, Controller.SUSTAIN, v)) for at, v in ((0, 0), (10, 127))]
    song = replace(demos.band(), tracks=(gappy, with_events(PIANO, pedal), BASS))
    made = overdub(
        demo_of(song, Corrections(melody_track="Voice")), "mimic", "alter", track="Piano"
    )
    ticks = (BAR + 20, 2 * BAR, 3 * BAR, 3 * BAR + 10, 4 * BAR)
    heard = [Channels([made.track]).value(1, Controller.SUSTAIN, tick) for tick in ticks]
    assert heard == [0, 127, 0, 127, 0]


def test_a_tune_that_the_pedal_held_is_as_long_without_it():
    tapped = [note._replace(end=note.start + 100) for note in VOICE.notes]
    pedal = [Event(0, control(0, Controller.SUSTAIN, 127))]
    song = replace(demos.band(), tracks=(Track.of("Voice", tapped, pedal), PIANO, BASS))
    made = overdub(
        demo_of(song, Corrections(melody_track="Voice")), "mimic", "alter", track="Voice"
    )
    first = next(n for n in made.track.notes if (n.start, n.pitch) == (0, tapped[0].pitch))
    assert first.end == tapped[1].start


COARSE_TUNING = [(Controller.RPN, 0), (Controller.RPN_FINE, 2), (Controller.DATA, 66)]


@pytest.mark.parametrize("do", DOS)
@pytest.mark.parametrize(
    "a_tone_up",
    [[control(0, *setting) for setting in COARSE_TUNING], [bend(0, 16383)]],
    ids=["tuned", "bent"],
)
def test_a_tuned_or_bent_track_is_altered_as_if_it_were_played_at_pitch(do, a_tone_up):
    def heard_after(semitones, messages):
        keys = (*VOICE.notes, *PIANO.notes)
        keys = [note._replace(pitch=note.pitch - semitones, channel=0) for note in keys]
        track = Track.of("Piano", keys, [Event(0, message) for message in messages])
        made = overdub(demo_of(demos.performance(track, bars=18)), do, "alter")
        return made.sentence, track_notes(demos.performance(made.track, bars=18))[0].notes

    sentence, sounded = heard_after(2, a_tone_up)
    assert "keeps the melody" in sentence
    assert (sentence, sounded) == heard_after(0, [])
