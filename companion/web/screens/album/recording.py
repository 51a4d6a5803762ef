"""The recorder's routes for a card. The backing is the rough mix that its player may hear."""

from __future__ import annotations

import filecmp
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from starlette.responses import Response

from companion.games.album.cards import own_card
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.sound.facts import KnownFacts, known
from companion.web.call import Call
from companion.web.recording import BACKING_FILE, CueSection, CueSheet, placed
from companion.web.routing import Who
from companion.web.screens.album.files import MIXING
from companion.web.screens.album.opening import act, album_of, plainly, refusing_plainly, screen
from companion.web.transfers import audio_file
from generators.music.chart import bar_symbols, parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.times import clock_time
from midi_out.notation.words import with_signs

if TYPE_CHECKING:
    from companion.games.album.sound.lineup import Lineup

_BARS_TO_A_STRETCH = 8
"""A demo has no sections, so a take can start this often."""
_USUAL_BAR = 2.0
"""Seconds, for a count-in where the tempo is not known."""


@screen.get("cues", Who.PLAYER)
def cues(call: Call) -> dict[str, Any]:
    tracks = _lineup(call)
    about = known(album_of(call), tracks.song.id)
    bars, beats, bar = about.bar_seconds, 4, _USUAL_BAR
    with suppress(CompanionError, ValueError):  # one that is not known
        meter = Meter.parse(about.song.meter or "4/4")
        beats, bar = meter.pulses, meter.quarters * 60 / float(about.song.tempo)
    if len(bars) > 1:
        bar = (bars[-1] - bars[0]) / (len(bars) - 1)
    title, facts = about.song.title, about.song.facts_line
    return {
        "cues": CueSheet(title, facts, _stretches(about), bar / beats, beats, bool(tracks.tracks))
    }


@screen.get("backing", Who.PLAYER)
def backing(call: Call) -> Response:
    from companion.games.album.sound.mix import troubles, write_mix

    tracks, path = _lineup(call), call.scratch() / BACKING_FILE
    with MIXING, refusing_plainly(call):
        write_mix(album_of(call), tracks, path)
    call.notices += plainly(call, troubles(tracks))
    return audio_file(path)


@screen.upload("place", Who.PLAYER)
def place(call: Call) -> dict[str, Any]:
    from companion.games.album.sound.mix import cached_mix
    from midi_out.audio.decode import Recording

    with MIXING, refusing_plainly(call):
        return placed(call, Recording(cached_mix(album_of(call), _lineup(call))[0]))


@screen.upload("record", Who.PLAYER)
def keep_take(call: Call) -> dict[str, Any]:
    """Deliver a take. If the answer was lost and it is sent again, it is still one delivery."""
    placing = MixPlacement(start=call.number("start"))
    if _is_delivered(call):
        return {"news": [f"That take is already delivered for {call.text('card')}."]}
    answer = act(call, deliver, call.text("card"), [call.uploaded], "", placing)
    return answer | {"news": [*answer["news"], "To move it, choose Deliver again on the board."]}


def _is_delivered(call: Call) -> bool:
    """Tell whether the upload is the card's take, and starts where that does."""
    album = album_of(call)
    take = album.ledger.take(own_card(album, call.player, call.text("card")))
    if not take or not take.delivery.file or take.delivery.start != call.number("start"):
        return False
    file = album.folder / take.delivery.file
    return file.is_file() and filecmp.cmp(file, call.uploaded, shallow=False)


def _lineup(call: Call) -> Lineup:
    """The card's own last take is left out, since the new one takes its place."""
    from companion.games.album.sound.lineup import lineup

    album = album_of(call)
    card = own_card(album, call.player, call.text("card"))
    return lineup(album, card.song, call.player, without=card)


def _stretches(about: KnownFacts) -> tuple[CueSection, ...]:
    """Chords follow the sound only where the bars are sure. Otherwise the chart is in view."""
    lines = about.found.bar_seconds if about.found else ()
    is_timed = about.song.chords and about.bar_seconds and about.bars_shown
    chart = parse_chart(about.song.chords) if is_timed else ()
    chords = [with_signs(bar_symbols(bar)) for bar in chart]
    if about.found and about.found.is_loop:
        chords *= len(lines)
    stretches = []
    for first in range(0, len(lines) or 1, _BARS_TO_A_STRETCH):
        at, span = lines[first] if lines else 0, slice(first, first + _BARS_TO_A_STRETCH)
        bars = tuple(zip(lines[span], chords[span], strict=False))
        words = (with_signs(about.chart),) if about.chart and not bars else ()
        name = f"Bar {first + 1}" if about.bar_seconds else "Part way"
        name = f"{name}, at {clock_time(at)}" if first else "The start"
        stretches.append(CueSection(name, at, bars, words))
    return tuple(stretches)
