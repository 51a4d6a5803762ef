"""A card's part, on the song as its player may hear it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.secrets import may_see
from companion.games.album.sketch_files import last_part
from companion.games.album.songs import MIDI_SUFFIXES
from companion.games.album.state import DEMO, Card
from companion.games.album.tracks import audible_tracks
from companion.songs.overdubs.layers import Layers, with_label
from companion.songs.overdubs.request import OverdubRequest
from generators.music.errors import CompanionError
from generators.overdub.directive import Instrument
from generators.overdub.part import Overdub
from midi_out.parts import parts_called, parts_of
from midi_out.smf.read import read_midi

_SHORTEST_NAME = 4
"""Letters. A word such as "the" would be found inside a track's name."""


@dataclass(frozen=True)
class Sketch:
    layers: Layers
    """With the new part on top."""
    made: Overdub
    under: tuple[str, ...]
    """What became of each of the song's other additions."""


def sketch_card(album: Album, card: Card, layers: Layers, request: OverdubRequest) -> Sketch:
    """A card that is secret from the player leaves no trace, not even in what is said."""
    files = {track.card: track.path for track in audible_tracks(album, card.song, card.player)}
    under = []
    for other in album.state.cards:
        if other.song == card.song and other != card and may_see(album, other, card.player):
            layers, how = _laid_on(
                album, other, layers, files.get(other), other.player == card.player
            )
            under += [f"{other.id} ({how})"] if how else []
    made = _made(card, layers, request)
    return Sketch(layers.with_overdub(made), made, tuple(under))


def _laid_on(
    album: Album, card: Card, layers: Layers, delivered: Path | None, is_own: bool
) -> tuple[Layers, str]:
    """A delivered MIDI track itself. For audio, and the player's own open cards, a sketch."""
    is_delivered = bool(album.ledger.deliveries(card))
    if not is_delivered and not (is_own and album.ledger.is_open(card)):
        return layers, ""
    if (
        delivered
        and delivered.suffix in MIDI_SUFFIXES
        and (grown := _with(layers, card, delivered))
    ):
        return grown, "as delivered"
    how = "a sketch stands in" if is_delivered else "your last sketch"
    if (part := last_part(album, card)) and (grown := _with(layers, card, part)):
        return grown, how
    if not is_delivered:
        return layers, ""
    if not card.directive:
        return layers, "left out, as it is not MIDI"
    return layers.with_overdub(_made(card, layers, OverdubRequest(card.directive))), how


def _with(layers: Layers, card: Card, path: Path) -> Layers | None:
    """None if the file cannot be read, or holds nothing new."""
    try:
        grown = layers.with_file(read_midi(path).performance, str(card.id), replacing=card.track)
    except CompanionError:
        return None
    return grown if grown is not layers else None


def _made(card: Card, layers: Layers, request: OverdubRequest) -> Overdub:
    if request.directive.instrument is Instrument.ALTER and request.track is None:
        request = replace(request, track=_named_by(card, layers))
    made = request.make(layers.demo)
    return replace(made, track=with_label(made.track, str(card.id)))


def _named_by(card: Card, layers: Layers) -> str | None:
    """The track that an alter card names, by another card or in the player's own words."""
    if tracks := layers.labelled(card.track):
        return tracks[0].name
    words = () if card.track == DEMO else (card.track, *card.track.split()[::-1])
    named = [word for word in words if len(word) >= _SHORTEST_NAME]
    return next(iter(parts_called(parts_of(layers.file.performance), named)), None)
