"""The tune that a bandmate has delivered, for a demo that has none of its own."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.rules.state import PromptCard
from companion.games.album.secrets import audible_take, sound_kept_from
from companion.games.album.tracks import arrived
from companion.overdubs.layers import Layers, label_of
from generators.analysis.evidence.tracks import track_notes
from generators.analysis.inference.melody import HeardMelody, melody_of
from generators.music.errors import CompanionError
from generators.music.performance import Track
from generators.overdub.demo import Demo
from generators.overdub.directive import Do
from midi_out.smf import MIDI_SUFFIXES


def lead_line(album: Album, card: PromptCard, layers: Layers, wait: float) -> HeardMelody | None:
    """Find the most tuneful of the song's other deliveries, and name it by its card.

    One that is still secret from anyone is passed over, since a part that follows it would give it
    away. `wait` is the seconds from the start of the song's sound to that of the demo.
    """
    demo, tracks = layers.demo.on_its_beats(), []
    for other in album.state.cards:
        if other.song != card.song or other == card:
            continue
        take = audible_take(album, other, card.player)
        if not take or sound_kept_from(album, other, take):
            continue
        name, delivery = str(other.id), take.delivery
        if not (path := arrived(album.folder, delivery.file, delivery.size)):
            continue
        may_be_a_tune = not other.directive or other.directive.do not in (Do.AMBIANCE, Do.RHYTHM)
        if path.suffix in MIDI_SUFFIXES:
            own = (track for track in demo.performance.tracks if label_of(track) == name)
            tracks += [replace(track, name=name) for track in own]
        elif may_be_a_tune and delivery.holds is None:
            with suppress(CompanionError):  # it is not one voice alone
                tracks.append(replace(_sung(path, demo, delivery.start - wait), name=name))
    delivered = track_notes(replace(demo.performance, tracks=tuple(tracks)))
    found = melody_of(delivered, demo.quarter, None, bare=False)
    notes = tuple(note for note in found.notes if note.start < demo.bars[-1].end)
    return found._replace(notes=notes) if notes else None


def _sung(path: Path, demo: Demo, late: float) -> Track:
    from companion.demos.recordings import MeasuredRecording

    beats = demo.heard.found_beats or range(0, demo.bars[-1].end, demo.beat)
    return MeasuredRecording.of(path).sung_on(demo.timed, beats, late)
