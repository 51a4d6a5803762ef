"""A card's part, on the song as its player may hear it, and the files that keep it.

A sketch that is secret from anyone stays on its player's machine. Any other goes into the album's
folder. A file's name says nothing of the directive, and ends in a digest of the content, so two
machines that write the same name write the same file.
"""

from __future__ import annotations

import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.demo_corrections import up_to_date
from companion.games.album.folder.machine import check_private, private_folder
from companion.games.album.folder.store import editing
from companion.games.album.prompts.ideas import card_ideas
from companion.games.album.record.entries import SongFacts
from companion.games.album.rules.directives import summary
from companion.games.album.rules.songs import Facts, PoolSong
from companion.games.album.rules.state import DEMO, PromptCard
from companion.games.album.secrets import audible_take, kept_from, may_see, sound_kept_from
from companion.games.album.sound.facts import KnownFacts, known
from companion.games.album.sound.lead_line import lead_line
from companion.games.album.sound.lineup import Lineup, MixTrack, lineup
from companion.games.album.sound.listening import SongDemo, song_demo
from companion.games.album.sound.mix import cached_mix, contents
from companion.games.album.tracks import SKETCHES, arrived, with_melody_kept
from companion.overdubs.layers import Layers, with_label
from companion.overdubs.options import BarRange
from companion.overdubs.request import OverdubRequest, part_only
from companion.storage.files import write_file
from companion.storage.midi_files import read_midi
from companion.storage.outputs import file_name
from companion.wording import listed
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.overdub.directive import Directive, Do, Effect, Instrument
from generators.overdub.part import FOLLOW_THE_MELODY, Overdub
from midi_out.audio.decode import Recording
from midi_out.parts import parts_called, parts_of
from midi_out.smf import MIDI_SUFFIXES
from midi_out.smf.read import parse_midi

_SONG, _PART, _MIX = "song", "part", "mix"
_SHORTEST_NAME = 4
"""Letters. A word such as "the" would be found inside a track's name."""


@dataclass(frozen=True)
class Draft:
    """A card's part, not yet written anywhere."""

    card: PromptCard
    song: SongDemo
    made: Overdub
    layers: Layers
    """The song as MIDI, with the part on top."""
    part: bytes
    """A MIDI file of the part alone, which starts with the demo."""
    under: tuple[str, ...]
    """What became of each of the song's other additions in `layers`."""
    kept_from: tuple[str, ...]
    """The players from whom any of those is still secret."""


@dataclass(frozen=True)
class Sketch:
    performance: Performance
    """The song with the new part."""
    mix: Lineup | None
    """The same on the rough mix, if that has any recording in it."""
    whole: Path
    part: Path
    news: tuple[str, ...]
    notices: tuple[str, ...]


def directive_for(
    card: PromptCard,
    do: Do | None,
    instrument: Instrument | None,
    effects: tuple[Effect, ...] | None,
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


def draft_sketch(
    album: Album,
    card: PromptCard,
    request: OverdubRequest,
    song: PoolSong | None = None,
    corrections: Corrections = NO_CORRECTIONS,
) -> Draft:
    """Make a card's part for its song, or for that song with other facts."""
    source = song_demo(album, song or up_to_date(album, album.song(card.song)), corrections)
    bare = Layers.on(source.demo, source.opened.file if source.opened else None)
    layers, under, others = _with_additions(album, card, bare)
    lead = None
    if not layers.song.melody and request.directive.do in FOLLOW_THE_MELODY:
        lead = lead_line(album, card, layers, source.wait)
    if lead:
        heard = replace(layers.song.heard, melody=lead.notes, melody_name=lead.name)
        layers = replace(layers, song=replace(layers.song, heard=heard))
    made = _from_the_card(album, card, layers, request, known(album, card.song, song))
    if lead:
        follows = f"The demo has no tune, so the line of {lead.name} is taken for it."
        made = replace(made, notices=(*made.notices, follows))
    _check_source(album, card, layers, made)
    part = part_only(bare.demo, made, source.wait)
    return Draft(card, source, made, layers.with_overdub(made), part, tuple(under), tuple(others))


def sketch_lineup(album: Album, draft: Draft) -> Lineup:
    """Put a part on the rough mix that its player may hear. Chords stand in for a missing demo."""
    card, part = draft.card, parse_midi(Path("Sketch"), draft.part).performance
    found = lineup(album, card.song, card.player, (card, part))
    if any(track.is_whole_song for track in found.tracks):
        return found
    chords = MixTrack(DEMO, (draft.song.demo.performance,), draft.song.wait, is_whole_song=True)
    return replace(found, tracks=(chords, *found.tracks))


def make_sketch(
    album: Album,
    card: PromptCard,
    request: OverdubRequest,
    facts: Facts,
    corrections: Corrections = NO_CORRECTIONS,
) -> Sketch:
    """Write a card's part, and keep any new facts with its song.

    `corrections` are those that are no facts as they stand, such as half the tempo.
    """
    before = up_to_date(album, album.song(card.song))
    facts = with_melody_kept(album, card.song, facts)
    draft = draft_sketch(album, card, request, before.knowing(facts.checked(before)), corrections)
    facts = _with_outcome(facts, corrections, draft.song).checked(before)
    news, notices = [], list(draft.song.notices)
    if before.knowing(facts) != before:
        with editing(album.folder) as current:
            current.enter(card.player, SongFacts(card.song, facts))
        known(replace(current, may_read=album.may_read), card.song)  # passes them on to the demo
        news.append(f"Kept with the song by {card.player}, for everyone.")
        notices += [notice for notice in current.notices if notice not in album.notices]
    mix = sketch_lineup(album, draft)
    has_recording = any(isinstance(s, Recording) for track in mix.tracks for s in track.sounds)
    barred = list(dict.fromkeys([*kept_from(album, card), *draft.kept_from, *mix.kept_from]))
    place = album.folder / SKETCHES
    if barred:
        place = private_folder(album.folder, card.player)
        check_private(album.folder, [place], f"This is still secret from {listed(barred)}.")
    stem = f"{card.song:02} {file_name(before.title[:40])}{_in_file_names(card)}{request.take}"
    whole = _save(place, f"{stem} {_SONG}", ".mid", draft.layers.content)
    part = _save(place, f"{stem} {_PART}", ".mid", draft.part)
    news += [f"{card.id}, on {before.title}: {summary(request.directive)}", draft.made.sentence]
    news += draft.made.notices
    if has_recording:
        sound, troubles = cached_mix(album, mix)
        heard = _save(place, f"{stem} {_MIX}", ".mp3", sound.read_bytes())
        news.append(f"On the rough mix, of {contents(mix)}: {heard}")
        notices += troubles
    else:
        notices += mix.notices
    if draft.under:
        news.append(f"Also in {'the MIDI file' if has_recording else 'it'}: {listed(draft.under)}.")
    is_midi = draft.song.opened and draft.song.opened.file
    news += [f"With the {'demo' if is_midi else 'chords'}: {whole}", f"The part alone: {part}"]
    if barred:
        news.append(
            f"Some of this is still secret from {listed(barred)}, so these files are kept out of "
            "the shared folder. Do not play it to them."
        )
    performance = draft.layers.file.performance
    return Sketch(performance, mix if has_recording else None, whole, part, (*news,), (*notices,))


def sketches_of(album: Album, song: int, player: str) -> list[Path]:
    """List a song's MIDI sketches, the band's and this player's secret ones, oldest first."""
    places = album.folder / SKETCHES, private_folder(album.folder, player)
    with suppress(OSError):
        found = [path for place in places for path in place.glob(f"{song:02} *.mid")]
        return sorted(found, key=os.path.getmtime)
    return []


def _in_file_names(card: PromptCard) -> str:
    return f" {file_name(str(card.id))} take "


def _save(place: Path, stem: str, suffix: str, content: bytes) -> Path:
    path = place / f"{stem} {sha256(content).hexdigest()[:8]}{suffix}"
    write_file(path, content)
    return path


def _last_part(album: Album, card: PromptCard) -> Path | None:
    """Find the part that was sketched last for a card."""
    own = unicodedata.normalize("NFC", _in_file_names(card))
    for path in reversed(sketches_of(album, card.song, card.player)):
        name = unicodedata.normalize("NFC", path.stem)
        if own in name and name.split()[-2] == _PART:
            return path
    return None


def _with_outcome(facts: Facts, corrections: Corrections, song: SongDemo) -> Facts:
    """What a correction of the beat came to, so that it holds for the next sketch too."""
    if song.opened and corrections.tempo_factor != 1:
        facts = replace(facts, tempo=f"{song.demo.heard.tempo:.0f}")
    if song.opened and (corrections.first_bar or corrections.offbeat):
        facts = replace(facts, start=f"{song.opened.bar_one_seconds:.3f}")
    return facts


def _with_additions(
    album: Album, card: PromptCard, layers: Layers
) -> tuple[Layers, list[str], list[str]]:
    """Lay the other cards on the song, and say how, and from whom they are still secret.

    A card that is secret from the player leaves no trace, not even in what is said.
    """
    under, others = [], []
    for other in album.state.cards:
        if other.song != card.song or other == card or not may_see(album, other, card.player):
            continue
        take = audible_take(album, other, card.player)
        if take or not album.ledger.take(other):
            file = take and arrived(album.folder, take.delivery.file, take.delivery.size)
            layers, how = _laid_on(album, other, layers, file, other.player == card.player)
            if how:
                under.append(f"{other.id} ({how})")
                others += sound_kept_from(album, other, take) if take else kept_from(album, other)
    return layers, under, others


def _laid_on(
    album: Album, card: PromptCard, layers: Layers, delivered: Path | None, is_own: bool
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
    if (part := _last_part(album, card)) and (grown := _with(layers, card, part)):
        return grown, how
    if not is_delivered:
        return layers, ""
    if not card.directive:
        return layers, "left out, as it is not MIDI"
    return layers.with_overdub(_made(card, layers, OverdubRequest(card.directive))), how


def _with(layers: Layers, card: PromptCard, path: Path) -> Layers | None:
    """None if the file cannot be read, or holds nothing new."""
    try:
        grown = layers.with_file(read_midi(path).performance, str(card.id), replacing=card.track)
    except CompanionError:
        return None
    return grown if grown is not layers else None


def _from_the_card(
    album: Album, card: PromptCard, layers: Layers, request: OverdubRequest, facts: KnownFacts
) -> Overdub:
    """Play one of the card's ideas, and say which. Takes go round those that suit the demo.

    If none does, or the directive is not the card's, the part is the DO's own and names no idea.
    """
    own, asked = card.directive, request.directive
    if not own or (own.do, own.instrument) != (asked.do, asked.instrument):
        return _made(card, layers, request)
    heard, playable = layers.song.heard, []
    for number, idea in reversed(list(enumerate(card_ideas(album, card, facts), 1))):
        bars = idea.bars_in(len(heard.bars) - heard.bar_one)
        if not idea.played or (idea.place and request.bars):
            continue
        where = BarRange(bars.start + 1, bars.stop) if bars else request.bars
        first_take = replace(request, take=1, bars=where, idea=idea.played)
        with suppress(CompanionError):
            playable.append(
                (f'Idea {number}: "{idea.part}"', first_take, _made(card, layers, first_take))
            )
        if len(playable) == request.take:
            break
    if not playable:
        return _made(card, layers, request)
    rounds, index = divmod(request.take - 1, len(playable))
    says, first_take, made = playable[index]
    if rounds:
        made = _made(card, layers, replace(first_take, take=1 + rounds))
    return replace(made, sentence=f"{says} {made.sentence}")


def _made(card: PromptCard, layers: Layers, request: OverdubRequest) -> Overdub:
    if request.directive.instrument is Instrument.ALTER and request.track is None:
        request = replace(request, track=_named_by(card, layers))
    made = request.make(layers.demo)
    return replace(made, track=with_label(made.track, str(card.id)))


def _check_source(album: Album, card: PromptCard, layers: Layers, made: Overdub) -> None:
    """A part that is made from a secret has to be on a card that is kept as secret."""
    for other in album.state.cards:
        is_source = made.replaces in layers.labelled(str(other.id))
        if is_source and other.id not in card.made_from and kept_from(album, other):
            raise CompanionError(
                f"{other.id} is still secret from {listed(kept_from(album, other))}, and this card "
                "does not name it. Alter another ‹track›, or amend the card to name it."
            )


def _named_by(card: PromptCard, layers: Layers) -> str | None:
    """The track that an alter card names, by another card or in the player's own words."""
    if tracks := layers.labelled(card.track):
        return tracks[0].name
    words = () if card.track == DEMO else (card.track, *card.track.split()[::-1])
    named = [word for word in words if len(word) >= _SHORTEST_NAME]
    return next(iter(parts_called(parts_of(layers.file.performance), named)), None)
