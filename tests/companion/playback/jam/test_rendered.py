"""A jam that is rendered ahead has to sound as the transport would play it."""

from dataclasses import replace

import pytest

from companion.playback.jam.plan import JamPlan
from companion.playback.jam.rendered import RenderedPass
from companion.playback.jam.steering import Practice
from generators.music.performance import TempoChange
from tests.jamming import BAR, Bench, take_of, tune
from tests.playing import left_sounding

SLOWING = replace(tune(), tempos=(TempoChange.from_bpm(0, 120), TempoChange.from_bpm(3 * BAR, 80)))


@pytest.mark.parametrize(
    "plan",
    [
        JamPlan(),
        JamPlan(start=9, count_in=2, muted=("Lead",), transposition=-3),
        JamPlan(start=2, loop=range(1, 5), tempo=150, count_in=1, practice=Practice(0, 5)),
        JamPlan(start=4, loop=range(4, 6), practice=Practice(8, 0)),
    ],
)
def test_stretch_after_stretch_holds_the_notes_that_the_transport_plays(plan):
    take, rendered, began, following = take_of(SLOWING), [], 0.0, plan
    for number in range(3):
        if following:
            stretch = RenderedPass(take, following, is_counted_in=number == 0)
            [track] = (heard := stretch.performance()).tracks
            rendered += [(began + heard.seconds_at(n.start), n.pitch) for n in track.notes]
            began, following = began + stretch.seconds, stretch.following()
            assert heard.seconds == pytest.approx(stretch.seconds, abs=1e-3)
            assert not any(
                "note" in thing for thing in left_sounding(e.message for e in track.events)
            )
    bench = Bench(take, **vars(plan))
    bench.run(until=began - 0.1)
    played = sorted(bench.output.struck, key=lambda note: (note[1], note[0]))
    rendered.sort(key=lambda note: (note[1], note[0]))
    assert [pitch for _, pitch in rendered] == [pitch for _, pitch in played]
    assert [t for t, _ in rendered] == pytest.approx([t for t, _ in played], abs=1e-3)


def test_the_views_count_in_and_then_follow_each_beat():
    plan = JamPlan(start=3, loop=range(2, 5), count_in=1, tempo=240)
    views = list(RenderedPass(take_of(tune()), plan, is_counted_in=True).views())
    assert [time for time, _, _ in views] == pytest.approx([n / 4 for n in range(12)])
    assert [bar for _, bar, _ in views][::4] == [None, 3, 4]
    assert [view.beat for _, _, view in views] == [1, 2, 3, 4] * 3
    shown = [(v.is_counting_in, v.is_your_turn, v.harmonies[1].chord) for _, _, v in views[::4]]
    assert shown == [(True, False, "C"), (False, False, "C"), (False, True, "Am")]
