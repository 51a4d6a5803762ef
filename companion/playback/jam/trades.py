"""Bringing the lead's answer in on the bar line where its turn begins."""

from companion.playback.jam.form import Form
from companion.playback.jam.instrument import Instrument
from generators.music.performance import Track
from generators.perform.trading import Turn, answer
from midi_out.live.transport import Transport
from midi_out.parts import melody_parts


def answer_if_due(transport: Transport, form: Form, instrument: Instrument) -> range | None:
    """On a bar line. Gives the bars of the answer, if there is one.

    The phrase is whatever the player did for as long before as the turn lasts. If that is
    nothing, the lead plays what is written.
    """
    song, journey, voice = transport.song, transport.journey, form.voice
    bars = form.lead_turn(form.bar_at(journey.tick))
    if bars is None or voice is None or song.key is None:
        return None
    start, end = form.span(bars)
    if start != journey.tick:  # a file's last note hangs over its last bar line
        return None
    heard = range(journey.played - (end - start), journey.played)
    phrase = [
        note._replace(pitch=note.pitch - transport.course.transposition)
        for note in instrument.phrase(heard, early=song.resolution // 4)
    ]
    turn = Turn(
        range(start, end), song.resolution, song.key, song.chords, voice.centre, voice.channel
    )
    if not (notes := answer(phrase, turn)):
        return None
    transport.cut_in(Track.of(voice.part, notes), melody_parts(transport.course.cues.parts), end)
    return bars
