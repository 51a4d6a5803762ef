"""The game's own ending: its form, its length, its ideas and its moods."""

from itertools import combinations, cycle
from math import inf
from statistics import mean

import pytest

from generators.arrange.assemble import assemble
from generators.improvise.ideas import idea_on_pass
from generators.improvise.improvisation import improvisation
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.score import Role, SectionKind
from generators.styles.reader import built_in_names
from tests import songs


def improvised(game=None, seconds=180, **options):
    game = game or songs.brief()
    return improvisation(songs.unarranged(game, **options), game, seconds)


def players_share(score):
    return sum(len(section.open_bars) for section in score.sections) / len(score.bars)


@pytest.mark.parametrize(("number", "style"), list(enumerate(built_in_names())))
def test_the_hook_then_five_solos_then_the_hook_in_about_three_minutes(number, style):
    game = songs.well_played(number)
    written = songs.unarranged(game, style=style)
    song = improvisation(written, game)
    score = assemble(song)
    assert 160 <= song.seconds <= 200
    assert players_share(score) >= 0.7
    assert [section.theme for section in song.sections[1:-1]] == list(game.themes)
    hook = [note.pitch.midi for note in written.stating_section.melody.statements[0]]
    assert [note.pitch.midi for note in score.melody] in (hook * 2, hook * 4)
    assert song.sections[0].notes == song.sections[-1].notes
    assert score.chords[-1].chord.root == score.key.tonic


@pytest.mark.parametrize("hook", [*songs.EXTREME, "3w", "1q 2q 4e"])
@pytest.mark.parametrize(("tempo", "meter"), [(40, "4/4"), (240, "3/4"), (90, "6/8"), (70, "7/4")])
def test_any_hook_at_any_pace_leaves_the_player_seven_bars_in_ten(hook, tempo, meter):
    song = improvised(songs.brief(hook, "S"), tempo=tempo, meter=Meter.parse(meter))
    own = sum(section.bars for section in song.of_kind(SectionKind.SOLO))
    assert own >= 0.7 * sum(section.bars for section in song.sections)
    assert song.seconds >= 160
    assert len(song.sections[0].melody.statements[0]) == len(hook.split())


def test_a_solo_goes_round_the_chords_of_its_box():
    song = improvised(chords={"verse": "Am | F | C | G", "bridge": "Dm | Dm | E7 | E7"})
    charts = [" ".join(str(bar[0]) for bar in section.chart[:8]) for section in song.sections]
    assert charts[1] == charts[2] == "Am F C G Am F C G"
    assert charts[4] == "Dm Dm E7 E7 Dm Dm E7 E7"


def sound_of(score, section):
    """For drums, bass and chords: strokes in a bar, and how hard they are."""
    sound = []
    for role in (Role.DRUMS, Role.BASS, Role.COMPING):
        heard = [note for part in score.parts if part.role is role for note in part.heard]
        notes = songs.within(score, section, heard)
        strokes = len({note.start for note in notes}) / len(section.bars)
        sound.append((strokes, mean([note.velocity for note in notes] or [0])))
    return sound


@pytest.mark.parametrize(
    ("style", "suits"),
    list(zip(built_in_names(), cycle(["HHHHH", "SSSSS", "DDDDD", "CCCCC", "HSDDC"]))),
)
def test_the_five_moods_differ_even_in_one_suit(style, suits):
    """In any two, a part plays half as many strokes again, or 15 harder."""
    score = assemble(improvised(songs.brief(themes=suits), style=style))
    sounds = [sound_of(score, section) for section in score.sections[1:-1]]
    assert all(any(strokes for strokes, _ in sound) for sound in sounds)
    for one, other in combinations(sounds, 2):
        assert any(
            max(a, b) > 1.5 * min(a, b) or abs(force - other_force) >= 15
            for (a, force), (b, other_force) in zip(one, other, strict=True)
        )


def test_no_mood_silences_a_band_that_the_writer_has_thinned_out():
    score = assemble(improvised(mix={"comping": -inf, "drums": -inf}))
    assert all(sound_of(score, section)[1][0] for section in score.sections)


def test_another_length():
    assert improvised(seconds=360).seconds == pytest.approx(360, abs=15)


def test_a_song_with_no_hook_is_refused():
    with pytest.raises(CompanionError, match="has none yet"):
        improvised(songs.brief(""))


def test_each_mood_and_each_pass_has_a_new_idea():
    song = improvised()
    solos = range(1, 6)
    ideas = [song.sections[solo].idea for solo in solos]
    ideas += [idea_on_pass(song, solo, number) for solo in solos for number in range(2, 7)]
    assert len(set(ideas)) == 30
    assert all("hook" in idea for idea in ideas)
    looped = {song.sections[3].idea, *(idea_on_pass(song, 3, number) for number in range(2, 31))}
    assert len(looped) == 30
    assert idea_on_pass(song, 0, 2) is idea_on_pass(song, 3, 1) is None
