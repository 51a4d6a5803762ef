"""A section among its surroundings is composed and played as it is in the whole song."""

import pytest

from companion.songs.settings import another_take
from generators.arrange.assemble import assemble
from generators.songwriting.performing import as_performed
from generators.songwriting.surroundings import around
from tests.companion.songs.records import opened, record

FORM = "intro (2), " + "verse (4), chorus (4), " * 5 + "solo, " * 4 + "chorus (4), outro (2)"


def heard(song, place):
    """Every part's notes, from the bar before a section to the bar after it."""
    score = assemble(as_performed(song))
    span, bar = score.span(score.sections[place]), song.meter.ticks()
    near = range(span.start - bar, span.stop + bar)
    return {(p.name, n.later(-span.start)) for p in score.parts for n in p.heard if n.start in near}


@pytest.mark.parametrize("place", [7, 10, 11, 15])
def test_a_take_sounds_the_same_with_less_around_it(place):
    source = opened(record(f"form: {FORM}", "key: E", "style: rock", "chorus-5-key: +1"))
    whole = source.written
    part, there = around(whole, place)
    assert len(part.sections) < len(whole.sections)
    name = whole.sections[place].kind_name
    short, long = (another_take(song, source.brief, name) for song in (part, whole))
    assert heard(short, there) == heard(long, place)
