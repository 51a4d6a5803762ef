"""What becomes of a record's chords when the flags ask for another song than its header does.

Chords that the player typed or edited always stay. Those that `--keep` wrote, and that nobody has
touched, make way when another arrangement is asked for, or it could never be heard. Both kinds
follow the tonic.
"""

from __future__ import annotations

from dataclasses import replace

from companion.songs.composers import compose, section_charts
from companion.songs.headers import CHORD_HEADERS
from generators.compose.brief import Brief
from generators.compose.options import SongOptions
from generators.music.chart import Chart, readable, transposed
from generators.music.errors import CompanionError


def carry_chords(
    brief: Brief, kept: SongOptions, asked: SongOptions
) -> tuple[SongOptions, list[str]]:
    """`asked` with the chords that still hold, and what the player should be told about it."""
    if not kept.chords or asked == kept:
        return asked, []
    chords, notices = dict(kept.chords), []
    if anew := _arranged_anew(kept, asked) & chords.keys():
        own = _players_own(brief, kept)
        chords = {name: chart for name, chart in chords.items() if name in own or name not in anew}
        if staying := [CHORD_HEADERS[name] for name in chords if name in anew]:
            notices.append(
                f"Your own chords stay ({', '.join(staying)}). "
                "Delete a line from the record to have its chords chosen anew."
            )
    if kept.key and asked.key and kept.key.tonic != asked.key.tonic:
        fifths = asked.key.tonic.fifths - kept.key.tonic.fifths
        chords = {name: readable(transposed(chart, fifths)) for name, chart in chords.items()}
    elif chords and asked.key and not kept.key:
        usual = compose(brief, replace(asked, key=None)).key
        notices.append(
            "The record does not say which key its chords are in, so they are played as typed. "
            f"With a line such as 'key: {usual}' they follow --key."
        )
    return replace(asked, chords=chords), notices


def _arranged_anew(kept: SongOptions, asked: SongOptions) -> set[str]:
    """The sections for which the composer might now choose other chords."""

    def basis(options: SongOptions) -> tuple[object, ...]:
        mode = options.key and options.key.mode
        return (options.style, mode, options.meter, options.staff_pitches, options.take)

    if basis(kept) != basis(asked):
        return set(CHORD_HEADERS)
    return {name for name in CHORD_HEADERS if kept.takes.get(name) != asked.takes.get(name)}


def _players_own(brief: Brief, kept: SongOptions) -> dict[str, Chart]:
    """The charts that the composer would not write by itself, even beside the player's others."""

    def arranged(chords: dict[str, Chart]) -> dict[str, Chart]:
        return section_charts(brief, replace(kept, chords=chords))

    try:
        unaided = arranged({})
    except CompanionError:  # the kept style is gone, so any of them may be the player's
        return dict(kept.chords)
    own = {name: chart for name, chart in kept.chords.items() if chart != unaided.get(name)}
    for name in list(own):
        others = {other: chart for other, chart in own.items() if other != name}
        if others and arranged(others).get(name) == own[name]:
            own = others
    return own
