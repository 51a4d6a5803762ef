import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.score import Role, Sound, Swing
from generators.perform.tracks import perform
from generators.styles.patterns import Pattern
from generators.styles.reader import built_in_names, load_style, style_notices
from tests import audio
from tests.songs import CHORUS, part, sections, song, within

ROOT = Path(__file__).parents[3]
FORMAT_1 = ROOT / "tests/formats/style-1.toml"


def written(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.toml"
    path.write_bytes(text.encode(encoding))
    return str(path)


def test_the_command_lists_the_styles(run):
    listed = json.loads(run("styles", "--json").stdout)
    assert {"pop", "rock", "ballad", "folk", "funk", "bossa-nova", "swing", "lo-fi"} <= {
        style["name"] for style in listed
    }
    assert all(style["description"] for style in listed)
    assert max(map(len, run("styles").stdout.splitlines())) <= 80


@pytest.mark.parametrize(
    ("typed", "name"), [("Bossa Nova", "bossa-nova"), ("bossa", "bossa-nova"), ("LOFI", "lo-fi")]
)
def test_a_name_may_be_typed_loosely(typed, name):
    assert load_style(typed).name == name


def test_no_two_styles_have_the_same_band():
    bands = {tuple(p.sound.program for p in song(style=name).parts) for name in built_in_names()}
    assert len(bands) == len(built_in_names())


@pytest.mark.parametrize(
    ("beats", "steps"), [(4, "ab..c..."), (3, "d....e"), (5, "d....ec..."), (6, "ab..c...c...")]
)
def test_a_pattern_is_built_from_groups_of_two_and_three(beats, steps):
    hits = Pattern.parse("ab.. c... d....e", "abcde").hits([Meter(beats)])
    assert [(h.start // 240, h.stroke) for h in hits] == [
        (n, s) for n, s in enumerate(steps) if s != "."
    ]


@pytest.mark.parametrize(
    ("meter", "rolling", "steps"),
    [
        ("12/8", False, "a.b|c.d|e..|..f"),
        ("12/8", True, "aob|cod|e..|..f"),
        ("9/8", False, "g.h|i..|j.."),
        ("6/8", False, "a.b|c.d|e..|..f"),
    ],
)
def test_in_a_compound_meter_each_beat_lasts_three_eighths(meter, rolling, steps):
    meters = [Meter.parse(meter)] * (2 if meter == "6/8" else 1)
    hits = Pattern.parse("abcd e..f ghi.j.", "abcdefghij").hits(meters, rolling)
    assert [(h.start / 240, h.stroke) for h in hits] == [
        (n, s) for n, s in enumerate(steps.replace("|", "")) if s != "."
    ]


def test_the_command_shows_a_styles_parts(run):
    shown = run("styles", "Soul").stdout
    assert re.search(r"Horns +brass section +chorus, answers to the melody", shown)
    assert max(map(len, shown.splitlines())) <= 80
    parts = json.loads(run("styles", "country", "--json").stdout)["parts"]
    assert (parts[3]["name"], parts[3]["sound"], parts[3]["program"]) == ("Drums", "brush kit", 41)


def test_sounds_go_by_name_and_the_hook_follows_the_lead(tmp_path):
    text = 'based-on = "pop"\n[instruments]\nLead.sound = "Flute"\nDrums.program = "TR-808"\n'
    sounds = load_style(written(tmp_path, text)).sounds
    assert [sounds[name].program for name in ("Hook", "Lead", "Drums")] == [73, 73, 25]
    sounds = load_style(written(tmp_path, text + 'Hook = "oboe"')).sounds
    assert [sounds[name].program for name in ("Hook", "Lead")] == [68, 73]


def test_a_part_that_never_plays_gets_a_warning(tmp_path, run):
    assert not [notice for name in built_in_names() for notice in style_notices(name)]
    text = FORMAT_1.read_text().replace("[instruments]", '[instruments]\nTuba = { sound = "tuba" }')
    assert "Tuba never plays" in run("styles", written(tmp_path, text)).stderr


def test_a_note_is_held_over_the_bar_line():
    hits = Pattern.parse("x... ...x | --.. ....", "x").hits([Meter()] * 2)
    assert [(hit.start, hit.length) for hit in hits] == [(0, 240), (1680, 720)]


def test_a_style_of_format_1_opens_and_plays():
    score = song(style=str(FORMAT_1))
    assert (score.style, score.swing) == ("porch", Swing(0.6, 240))
    assert 90 <= score.tempo <= 110
    assert [(p.name, p.sound.program) for p in score.parts] == [
        ("Hook", 22), ("Lead", 22), ("Bass", 32), ("Drums", 0), ("Guitar", 25),
    ]  # fmt: skip
    assert score.parts[2].sound == Sound(32, 90, 60, 10)


def test_a_style_may_change_one_thing_about_another(tmp_path):
    mine = load_style(written(tmp_path, 'based-on = "Pop"\n[instruments.piano]\nprogram = 5\n'))
    pop = load_style("pop")
    assert (mine.name, mine.grooves) == ("mine", pop.grooves)
    assert mine.instruments[0].sound == replace(pop.instruments[0].sound, program=4)


def test_the_manuals_examples_play(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/styles.md").read_text("utf-8"), re.S)
    assert len(examples) >= 2
    for text in examples:
        assert part(song(style=written(tmp_path, text)), "Bass")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_style_as_a_word_processor_saves_it(tmp_path, encoding):
    text = (
        re.sub('"(.*?)"', r"“\1”", FORMAT_1.read_text())
        .replace("\n", "\r\n")
        .replace(" = ", "\xa0= ")
    )
    assert load_style(written(tmp_path, text, encoding)) == load_style(str(FORMAT_1))


def test_patterns_whose_dots_and_hyphens_were_autocorrected(tmp_path):
    text = FORMAT_1.read_text().replace("...", "…").replace("--", "—")
    assert load_style(written(tmp_path, text)) == load_style(str(FORMAT_1))


def test_a_style_pasted_from_a_chat_with_numbers_in_quotes(tmp_path):
    text = FORMAT_1.read_text().replace("= 60", '= "60"').replace('"stab"', '"Stab."')
    assert load_style(written(tmp_path, f"```toml\n{text}```\n")) == load_style(str(FORMAT_1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tempo =", "tmepo =", "tmepo: there is no such key. Did you mean tempo?"),
        ("[90, 110]", "[9, 110]", "tempo: 9 should be a number from 30 to 300"),
        ("program = 26", "program = 129", "instruments.Guitar.program: 129"),
        ("program = 26", 'program = "floot"', "instruments.Guitar.program: .* no sound 'floot'"),
        ("swing = 60", 'meter = "5/8"', "meter: choose one of: 2/4"),
        ("swing = 60", 'answers = "Tuba"', "answers: 'Tuba' should be one of: Guitar, none"),
        ("program = 23", "", "instruments.Lead.program: this is missing"),
        ('"stab"', '"bang"', "ending: 'bang' should be one of: ring, stab, roll"),
        ('"x... x..."', '"x... x.."', 'grooves.full.kick: "x... x.." is not a bar'),
        ('"1--- 5---"', '"1--- 9---"', "grooves.quiet.Bass: '9' means nothing here"),
        ('Guitar = "1324', 'Gitar = "1324', "grooves.quiet.Gitar: .* Did you mean Guitar?"),
        ("C F G7 Am", "D F G7 Am", "chords.major: write the chords in C"),
        ("C F G7 Am", "C F X7", "chords.major: .*'X7'"),
        ("[grooves.full]", "[grooves.steady]", "grooves.full: this groove is missing"),
        ("format = 1", "format = 2", "format: .* newer"),
        ("swing = 60", "swing = ", "not valid TOML: .*line 6"),
        ("swing = 60", "based-on = pop", "line 6.* Put text in quotes"),
    ],
)
def test_an_error_names_the_file_and_the_key(tmp_path, old, new, message):
    with pytest.raises(CompanionError, match=f"mine.toml.* {message}"):
        load_style(written(tmp_path, FORMAT_1.read_text().replace(old, new)))


def patterns(strokes):
    group = st.text(strokes + "-.", min_size=4, max_size=4)
    return st.tuples(group, group).map(" ".join)


@settings(max_examples=15)
@given(patterns("135678aw"), patterns("Xxou1234"), patterns("xo"), patterns("x"), st.integers(2, 7))
def test_any_patterns_that_load_also_play(tmp_path_factory, bass, guitar, kick, sung, beats):
    text = FORMAT_1.read_text().replace("1--- 5-a-", bass).replace("1324 1324", guitar)
    text = text.replace("x... x...", kick).replace("x-xx x-xx | x--- ....", f"{sung} | ...x ...x")
    score = song(style=written(tmp_path_factory.mktemp("style"), text), meter=Meter(beats))
    assert all(n.length > 0 and 0 <= n.start < score.length for p in score.parts for n in p.notes)


@pytest.mark.parametrize("fluid", [False, pytest.param(True, marks=pytest.mark.live)])
@pytest.mark.parametrize("style", built_in_names())
def test_in_audio_the_melody_is_three_decibels_above_the_comping(tmp_path, style, fluid):
    score = song(style=style)
    chorus = sections(score, CHORUS)[0]
    start = score.span(chorus).start

    def level(*roles):
        parts = tuple(
            replace(
                p,
                notes=tuple(n.later(-start) for n in within(score, chorus, p.notes)),
            )
            for p in score.parts
            if p.role in roles
        )
        alone = replace(
            score, parts=parts, bars=score.bars[: len(chorus.bars)], sections=(), chords=()
        )
        audio.write_wav(perform(alone), tmp_path / "part.wav", audio.soundfont() if fluid else None)
        return audio.level(audio.during(audio.read_wav(tmp_path / "part.wav"), 0, 15))

    assert level(Role.HOOK, Role.LEAD) >= level(Role.COMPING) + 3
