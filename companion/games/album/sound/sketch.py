"""A card's part, on the song as its player may hear it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.folder.store import editing
from companion.games.album.record.entries import SongFacts
from companion.games.album.rules.directives import summary
from companion.games.album.rules.songs import MIDI_SUFFIXES, Facts, Song
from companion.games.album.rules.state import DEMO, Card
from companion.games.album.secrets import audible_take, kept_from, may_see
from companion.games.album.sound.sketch_files import PART, SONG, last_part, save_sketch
from companion.games.album.tracks import arrived
from companion.songs.demos.opening import demo_of
from companion.songs.options import parse_tempo
from companion.songs.overdubs.layers import Layers, with_label
from companion.songs.overdubs.options import lead_sheet
from companion.songs.overdubs.request import OverdubRequest, part_only
from companion.wording import listed
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.music.chart import parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import Performance
from generators.music.pitch import Key
from generators.overdub.directive import Directive, Do, Effect, Instrument
from generators.overdub.part import Overdub
from midi_out.parts import parts_called, parts_of
from midi_out.smf.read import read_midi

_SHORTEST_NAME = 4
"""Letters. A word such as "the" would be found inside a track's name."""


@dataclass(frozen=True)
class Sketch:
    performance: Performance
    """The song with the new part."""
    whole: Path
    part: Path
    news: tuple[str, ...]
    notices: tuple[str, ...]


def directive_for(
    card: Card, do: Do | None, instrument: Instrument | None, effects: tuple[Effect, ...] | None
) -> Directive:
    """Return the card's directive, with any column that is given in its place."""
    if own := card.directive:
        return Directive(do or own.do, instrument or own.instrument, effects or own.effects)
    if not (do and instrument):
        raise CompanionError(
            f"{card.id} is a polish, so the part is yours to choose. "
            "Add such as: ‹do› counterpoint ‹instrument› strings ‹effect› lagged."
        )
    return Directive(do, instrument, effects or (Effect.CLEAN,))


def make_sketch(
    album: Album,
    card: Card,
    request: OverdubRequest,
    facts: Facts,
    melody: str | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    start: float = 0,
) -> Sketch:
    """Write a card's part into `sketches/`, and keep any new facts with its song.

    `start` is where bar 1 begins in a recording, in seconds.
    """
    song = album.song(card.song).knowing(facts)
    midi = album.midi_demo(song)
    demo, notices = _demo(song, midi, melody, corrections)
    layers, under = _with_additions(album, card, demo)
    made = _made(card, layers, request)
    _check_source(album, card, layers, made)
    layers = layers.with_overdub(made)
    if song != album.song(card.song):
        with editing(album.folder) as current:
            current.enter(card.player, SongFacts(song.id, facts))
    whole = save_sketch(album, card, request.take, SONG, layers.content)
    part = save_sketch(album, card, request.take, PART, part_only(demo.demo, made, start))
    news = [
        f"{card.id}, on {song.title}: {summary(request.directive)}",
        made.sentence,
        *made.notices,
    ]
    news += [f"Also in it: {listed(under)}."] if under else []
    news += [f"With the {'demo' if midi else 'chords'}: {whole}", f"The part alone: {part}"]
    if others := kept_from(album, card):
        news.append(f"This card is still secret from {listed(others)}, so do not play it to them.")
    return Sketch(layers.file.performance, whole, part, tuple(news), tuple(notices))


def _demo(
    song: Song, midi: Path | None, melody: str | None, corrections: Corrections
) -> tuple[Layers, list[str]]:
    key = Key.parse(song.key) if song.key else None
    chart = parse_chart(song.chords) if song.chords else None
    meter = Meter.parse(song.meter) if song.meter else None
    if midi:
        file = read_midi(midi, corrections.drums)
        corrections = replace(corrections, key=key, chart=chart, meter=meter)
        notices = [f"In {midi}, {warning}." for warning in file.warnings]
        return Layers.on(demo_of(file.performance, corrections), file), notices
    return Layers.on(lead_sheet(key, parse_tempo(song.tempo), meter, chart, melody).demo()), []


def _with_additions(album: Album, card: Card, layers: Layers) -> tuple[Layers, list[str]]:
    """A card that is secret from the player leaves no trace, not even in what is said."""
    under = []
    for other in album.state.cards:
        if other.song != card.song or other == card or not may_see(album, other, card.player):
            continue
        take = audible_take(album, other, card.player)
        if take or not album.ledger.take(other):
            file = take and arrived(album.folder, take.delivery.file, take.delivery.size)
            layers, how = _laid_on(album, other, layers, file, other.player == card.player)
            under += [f"{other.id} ({how})"] if how else []
    return layers, under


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


def _check_source(album: Album, card: Card, layers: Layers, made: Overdub) -> None:
    """A part that is made from a secret has to be on a card that is kept as secret."""
    for other in album.state.cards:
        is_source = made.replaces in layers.labelled(str(other.id))
        if is_source and other.id not in card.made_from and kept_from(album, other):
            raise CompanionError(
                f"{other.id} is still secret from {listed(kept_from(album, other))}, and this card "
                "does not name it. Alter another ‹track›, or amend the card to name it."
            )


def _named_by(card: Card, layers: Layers) -> str | None:
    """The track that an alter card names, by another card or in the player's own words."""
    if tracks := layers.labelled(card.track):
        return tracks[0].name
    words = () if card.track == DEMO else (card.track, *card.track.split()[::-1])
    named = [word for word in words if len(word) >= _SHORTEST_NAME]
    return next(iter(parts_called(parts_of(layers.file.performance), named)), None)
