"""Delivering a card: its files, its note, and how they sit in the mix."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.games.album.actions import Done
from companion.games.album.album import Album
from companion.games.album.cards import find_card, own_card, tell
from companion.games.album.folder.store import editing, open_album
from companion.games.album.record.entries import LATEST_START, Delivery
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.refusals import FileTrouble
from companion.games.album.rules.state import DEMO, PromptCard
from companion.games.album.secrets import audible_take, blind_with, may_see, sound_kept_from
from companion.games.album.tracks import arrived, copying_in
from companion.storage.midi_files import read_midi
from companion.wording import listed
from generators.music.decibels import LOUDEST, QUIETEST, is_level, read_decibels
from generators.music.errors import CompanionError
from generators.music.score import ALTERED
from generators.music.times import clock_time, exact_time, read_seconds
from midi_out.audio import is_recording
from midi_out.smf import MIDI_SUFFIXES

if TYPE_CHECKING:
    from companion.placing import Placement

_NOTHING = ("nothing", "none", "")
_MIDI_CUT_OFF = {"a track had the wrong length", "a track that broke off was closed"}
"""What reading a MIDI file mends, if its end is missing."""


@dataclass(frozen=True)
class MixPlacement:
    """How delivered files sit in the mix. None leaves a thing as the card's last delivery had it.

    Only new files are no full mix unless this says so.
    """

    start: float | None = None
    """Seconds from the start of the demo. Negative if the files start before it."""
    level: float | None = None
    """Decibels above or below the other tracks."""
    full_mix: bool | None = None
    """Whether they hold the demo and all that the player could hear, in place of one part."""
    without: tuple[str, ...] = ()
    """Cards that a full mix lacks, though the player can hear them by now."""
    holding: tuple[str, ...] | None = None
    """The cards in a full mix, if not all that the player can hear."""
    replaces: str | None = None
    """A card, "demo" or "nothing". An alter replaces the part that it names, but never the song."""
    near: float | None = None
    """With no `start`: where the files should begin, to within a second. The demo's sound in them
    may correct that."""

    @classmethod
    def typed(cls, start: str | None, level: str | None, **others: Any) -> MixPlacement:
        """Read a start such as "0:42.5" or "-1.5", and a level such as "-3 dB"."""
        return cls(
            _seconds(start) if start else None, _decibels(level) if level else None, **others
        )


AS_IT_COMES = MixPlacement()


def deliver(
    folder: Path,
    player: str,
    card: str | None,
    files: Sequence[Path] = (),
    note: str = "",
    placing: MixPlacement = AS_IT_COMES,
) -> Done:
    """Mark a card done and copy its files in. With no files, `placing` is for the last ones.

    A file that cannot be heard to its end is refused, so it lifts no blind and ousts no good take.
    """
    before = open_album(folder)
    done, note = own_card(before, player, card), tidy(note)
    last = take.delivery if (take := before.ledger.take(done)) else None
    delivery = Delivery(done.id, done.picked_song, amendments=len(before.state.corrections))
    if files and last:
        delivery = replace(delivery, start=last.start, level=last.level, replaces=last.replaces)
    elif not files and placing != AS_IT_COMES:
        if not last:
            raise CompanionError(f"{done.id} has no file yet to place in the mix. Give its ‹file›.")
        delivery = last
    elif not (files or note):
        raise CompanionError("Give the track's ‹file›, or say where it is in a ‹note›.")
    delivery = _placed(before, done, replace(delivery, note=note), placing)
    doubts = [doubt for file in files for doubt in check_whole(file)]
    placement = _found_place(before, done, files, placing) if placing.start is None else None
    if placement and (placement.is_found or placing.near is not None or not delivery.start):
        delivery = _placed(before, done, delivery, MixPlacement(placement.start))
    else:
        placement = None  # it starts where the card's last files did
    is_undecided = placing.replaces is None and not delivery.replaces and delivery.holds is None
    if files and is_undecided and alters_whole_song(before, done):
        delivery = replace(delivery, replaces=None if all(map(_is_altered_track, files)) else "")
    with copying_in(before, done, files) as copies, editing(folder) as album:  # slow, then locked
        if copies:
            delivery = replace(delivery, file=copies[0][0], size=copies[0][1], more=(*copies[1:],))
        album.enter(player, delivery)
    album.notices += doubts
    again = " again" if before.ledger.deliveries(done) else ""
    news = [f"Delivered{again}: {done.id}, on {album.song(done.song).title}, by {player}."]
    news += [f"Copied to {album.folder / name}" for name, _ in copies]
    news += [placement.news("start")] if placement else []
    news += _mix_news(album, done, replace(delivery, start=0) if placement else delivery, last)
    return Done(album, (*news, *_secrecy_news(before, album, done)))


def _found_place(
    album: Album, card: PromptCard, files: Sequence[Path], placing: MixPlacement
) -> Placement | None:
    """Listen for the demo in the first recording. None if there is none, or no demo to find."""
    takes = [file for file in files if os.path.isfile(file) and is_recording(file)]  # noqa: PTH113
    if not takes:
        return None
    from companion.placing import Placement, find_place
    from midi_out.audio.decode import Recording

    placement = None if placing.near is None else Placement(placing.near)
    for demo in reversed(album.demos(album.song(card.song))):
        with suppress(CompanionError):  # the mix tells of a demo that cannot be read
            backing = Recording(demo) if is_recording(demo) else read_midi(demo).performance
            placement = find_place(Recording(takes[0]), backing, placing.near)
            if placement.is_found or placement.rivals:
                break
    return placement


def check_whole(path: Path) -> list[str]:
    """Refuse a recording or MIDI file that is cut off or unreadable. Return any lesser doubts."""
    if not (os.path.isfile(path) and path.stat().st_size and _is_sound(path)):  # noqa: PTH113
        return []  # any other file is just kept, and copying tells of one that is missing
    way_out = "so nothing was changed. Export it again, or let it finish copying."
    if path.suffix.lower() in MIDI_SUFFIXES:
        file = read_midi(path)
        if _MIDI_CUT_OFF.issubset(file.warnings):
            raise CompanionError(f"{path} is cut off, {way_out}")
        if not any(track.notes for track in file.performance.tracks):
            raise CompanionError(f"{path} has no notes, {way_out}")
        return []
    from midi_out.audio.decode import Recording

    recording = Recording(path)
    blocks = recording.blocks(recording.rate, may_pass_full_scale=True)
    peak = max(abs(block).max() for block in blocks)
    if recording.is_cut_off:
        raise CompanionError(f"{path} is cut off at {clock_time(recording.seconds)}, {way_out}")
    if not peak:
        return [f"{path} is silent from start to end. If that is a slip, send it again."]
    return recording.warnings


def alters_whole_song(album: Album, card: PromptCard) -> bool:
    """Say whether a card alters the demo, or a track that stands for the demo in the mix."""
    for other in album.state.cards:
        if str(other.id) == card.track and (take := album.ledger.take(other)):
            return take.delivery.holds is not None or replaced_by(other, take.delivery) == DEMO
    return card.track == DEMO


def replaced_by(card: PromptCard, delivery: Delivery) -> str:
    """Name what a delivery takes the place of in the mix: `DEMO`, a card's id, or other words."""
    return card.track if delivery.replaces is None else delivery.replaces


def _seconds(typed: str) -> float:
    seconds = read_seconds(typed)
    if seconds is None:
        raise CompanionError(
            f"'{tidy(typed)}' is not a ‹start›. Write a time in the demo, like 0:42.5, or -1.5 "
            "if your file begins that many seconds before it."
        )
    return seconds


def _decibels(typed: str) -> float:
    level = read_decibels(typed)
    if level is None:
        raise CompanionError(f"'{tidy(typed)}' is not a ‹level›. Write decibels, like -3 or +2.")
    return level


def _placed(album: Album, card: PromptCard, delivery: Delivery, placing: MixPlacement) -> Delivery:
    if placing.start is not None:
        if not abs(placing.start) <= LATEST_START:
            raise CompanionError("The ‹start› has to be within an hour of the demo's.")
        delivery = replace(delivery, start=placing.start)
    if placing.level is not None:
        if not is_level(placing.level):
            raise CompanionError(f"A ‹level› is from {QUIETEST} to +{LOUDEST} decibels.")
        delivery = replace(delivery, level=placing.level)
    if placing.replaces is not None:
        delivery = replace(delivery, replaces=_replaced(album, card, tidy(placing.replaces)))
    return _with_held_cards(album, card, delivery, placing)


def _with_held_cards(
    album: Album, card: PromptCard, delivery: Delivery, placing: MixPlacement
) -> Delivery:
    if placing.full_mix is False:
        delivery = replace(delivery, holds=None)
    elif placing.holding is not None:
        held = tuple(_other(album, card, typed).id for typed in placing.holding)
        delivery = replace(delivery, holds=held)
    elif placing.full_mix and delivery.holds is None:
        delivery = replace(delivery, holds=tuple(other.id for other in heard_with(album, card)))
    if placing.without:
        if delivery.holds is None:
            raise CompanionError("Only a ‹full-mix› can be ‹without› a card.")
        lacking = {_other(album, card, typed).id for typed in placing.without}
        delivery = replace(delivery, holds=tuple(c for c in delivery.holds if c not in lacking))
    return delivery


def heard_with(album: Album, card: PromptCard) -> list[PromptCard]:
    """List the other cards whose files are in the mix that this card's player can make."""
    heard = []
    for other in album.state.cards:
        if other.song != card.song or other == card:
            continue
        take = audible_take(album, other, card.player)
        if take and any(arrived(album.folder, *file) for file in take.delivery.files):
            heard.append(other)
    return heard


def _replaced(album: Album, card: PromptCard, typed: str) -> str | None:
    """None where the card says the same, which needs no newer format."""
    if typed.lower() in (DEMO, "demo"):
        return DEMO
    named = "" if typed.lower() in _NOTHING else str(_other(album, card, typed).id)
    return None if named == card.track and not alters_whole_song(album, card) else named


def _other(album: Album, card: PromptCard, typed: str) -> PromptCard:
    other = find_card(album, card.player, typed)
    if other.song != card.song or other == card or not may_see(album, other, card.player):
        raise CompanionError(f"{other.id} is not another track that you can hear on this song.")
    return other


def _is_sound(path: Path) -> bool:
    return path.suffix.lower() in MIDI_SUFFIXES or is_recording(path)


def _is_altered_track(path: Path) -> bool:
    """Say whether a file is a sketch that stands for one track of a MIDI demo."""
    if path.suffix.lower() not in MIDI_SUFFIXES or not path.is_file():
        return False
    return any(track.name.startswith(ALTERED) for track in read_midi(path).performance.tracks)


def _mix_news(
    album: Album, card: PromptCard, delivery: Delivery, last: Delivery | None
) -> list[str]:
    """Say what a delivery does to the rough mix."""
    sounds = [name for name, _ in delivery.files if _is_sound(album.folder / name)]
    news = []
    if len(sounds) < len(delivery.files):
        news.append("Only recordings and MIDI files go into the rough mix. Any other is just kept.")
    if last and delivery.files not in ((), last.files):
        news.append("What you delivered before leaves the mix, but is not deleted.")
    if not sounds:
        return news
    if delivery.start:
        news.append(f"It starts at {exact_time(delivery.start)}.")
    if delivery.level:
        news.append(f"Its level is {delivery.level:+g} dB.")
    return news + _replacing_news(album, card, delivery)


def _replacing_news(album: Album, card: PromptCard, delivery: Delivery) -> list[str]:
    if delivery.holds is not None:
        under = listed([DEMO, *map(str, delivery.holds)])
        return [f"As a full mix, it takes the place of {under}."]
    replaced = replaced_by(card, delivery)
    if replaced == DEMO and _is_altered_track(album.folder / delivery.file):
        return ["In the mix it takes the place of the demo's track that it alters."]
    if delivery.replaces:
        return [f"In the mix it takes the place of {replaced}."]
    if replaced == DEMO or replaced in map(str, card.made_from):
        told = f"In the mix it takes the place of {replaced}."
        return [FileTrouble(f"{told} To keep both, deliver it with ‹replaces› nothing.", told)]
    if card.track:
        told = "In the mix it plays on top of the rest."
        return [FileTrouble(f"{told} If it takes a track's place, say which in ‹replaces›.", told)]
    return []


def _secrecy_news(before: Album, album: Album, card: PromptCard) -> list[str]:
    news, player = [], card.player
    if waiting := blind_with(album, card):
        news.append(f"It stays double blind until {listed(waiting)} can deliver too.")
    kept = sound_kept_from(album, card, album.ledger.deliveries(card)[-1])
    if others := [other for other in kept if other not in waiting]:
        news.append(f"For now it is secret from {listed(others)}, so do not play it to them.")
    for other in album.state.cards:
        was_secret = other.song == card.song and not may_see(before, other, player)
        if was_secret and may_see(album, other, player):
            news.append(f"The blind lifts. {tell(album, other, player)}")
    return news
