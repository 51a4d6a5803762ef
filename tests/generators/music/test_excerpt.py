from generators.music.excerpt import excerpt
from generators.music.messages import Controller, bend, bend_range, control
from generators.music.performance import Event, Track
from tests import demos


def test_an_excerpt_starts_with_the_settings_in_force_and_not_the_sweeps_before_it():
    wide = list(bend_range(0, 12))
    sweeps = [
        Event(tick, message)
        for tick in range(1, 100)
        for message in (bend(0, tick), control(0, Controller.PAN, tick))
    ]
    track = Track.of("Lead", [], [*(Event(0, message) for message in wide), *sweeps])
    events = excerpt(demos.performance(track, bars=1), 50, 51).tracks[0].events
    last = [bend(0, 49), control(0, Controller.PAN, 49)]
    now = [bend(0, 50), control(0, Controller.PAN, 50)]
    assert events == tuple(Event(0, message) for message in (*wide, *last, *now))
