import pytest

from generators.music.errors import CompanionError
from generators.music.form import form_text, parse_form


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("intro, verse (12), pre-chorus (4), chorus, verse 2, chorus",
         "intro, verse 1 (12), pre-chorus (4), chorus 1, verse 2, chorus 2"),
        ("Intro Verse1 Pre Chorus CHORUS", "intro, verse, pre-chorus, chorus"),
        ("verse [8 bars] | prechorus - chorus x2; break down → outro.",
         "verse (8), pre-chorus, chorus 1, chorus 2, breakdown, outro"),
        ("verse, refrain, Middle 8 (4), instrumental, middle eight, coda",
         "verse, chorus, bridge 1 (4), solo, bridge 2, outro"),
        ("verse 2, verse, chorus 2x", "verse 2, verse 3, chorus 1, chorus 2"),
        ("verse 1 (4), verse 2, verse 1", "verse 1 (4), verse 2, verse 1 (4)"),
    ],
)  # fmt: skip
def test_a_form_as_people_type_it(typed, meant):
    assert form_text(parse_form(typed)) == meant
    assert parse_form(meant) == parse_form(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("intro, vers", "Section 2 .* Did you mean 'verse'"),
        ("intro, kazoo", "Choose from: intro, verse"),
        ("verse (0)", "has 0 bars"),
        ("verse (eight)", "Section 2 of the form cannot start"),
        ("verse 0", "count from 1"),
        ("verse 1 (4), verse 1 (8)", "4 bars and then 8"),
        ("verse, " * 201, "over 200"),
        (" , ", "no sections"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_in_a_form_is_explained(typed, message):
    with pytest.raises(CompanionError, match=message):
        parse_form(typed)
