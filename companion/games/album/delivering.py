"""Delivering a card: its files, its note, and how they sit in the mix."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.games.album.actions import Done
from companion.games.album.album import Album
from companion.games.album.cards import find_card, own_card, tell
from companion.games.album.folder.store import editing, open_album
from companion.games.album.record.entries import LATEST_START, LEVELS, Delivery
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.state import DEMO, PromptCard
from companion.games.album.secrets import audible_take, blind_with, may_see, sound_kept_from
from companion.games.album.tracks import arrived, copying_in
from companion.wording import listed
from generators.music.errors import CompanionError
from midi_out.audio import is_recording
from midi_out.smf import MIDI_SUFFIXES

_NOTHING = ("nothing", "none", "")


@dataclass(frozen=True)
class MixPlacement:
    """How delivered files sit in the mix. None leaves a thing as it is for the same files."""

    start: float | None = None
    """Seconds from the start of the demo. Negative if the files start before it."""
    level: float | None = None
    """Decibels above or below the other tracks."""
    full_mix: bool | None = None
    """Whether they hold the demo and all that the player could hear, in place of one part."""
    without: tuple[str, ...] = ()
    """Cards that a full mix lacks, though the player can hear them by now."""
    replaces: str | None = None
    """A card, "demo" or "nothing". Left out, an alter replaces the track that it names."""

    @classmethod
    def typed(cls, start: str | None, level: str | None, **others: Any) -> "MixPlacement":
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
    """Mark a card done and copy its files in. With no files, `placing` is for the last ones."""
    before = open_album(folder)
    done, note = own_card(before, player, card), tidy(note)
    delivery = Delivery(done.id, done.picked_song, amendments=len(before.state.corrections))
    if not files and placing != AS_IT_COMES:
        if not (take := before.ledger.take(done)):
            raise CompanionError(f"{done.id} has no file yet to place in the mix. Give its ‹file›.")
        delivery = take.delivery
    elif not (files or note):
        raise CompanionError("Give the track's ‹file›, or say where it is in a ‹note›.")
    delivery = _placed(before, done, replace(delivery, note=note), placing)
    with copying_in(before, done, files) as copies, editing(folder) as album:  # slow, then locked
        if copies:
            delivery = replace(delivery, file=copies[0][0], size=copies[0][1], more=(*copies[1:],))
        album.enter(player, delivery)
    again = " again" if before.ledger.deliveries(done) else ""
    news = [f"Delivered{again}: {done.id}, on {album.song(done.song).title}, by {player}."]
    news += [f"Copied to {album.folder / name}" for name, _ in copies]
    sounds = [name for name, _ in delivery.files if _is_sound(album.folder / name)]
    if len(sounds) < len(delivery.files):
        news.append("Only recordings and MIDI files go into the rough mix. Any other is just kept.")
    news += _place_in_words(done, delivery) if sounds else []
    return Done(album, (*news, *_secrecy_news(before, album, done)))


def replaced_by(card: PromptCard, delivery: Delivery) -> str:
    """Name what a delivery takes the place of in the mix: `DEMO`, a card's id, or other words."""
    return card.track if delivery.replaces is None else delivery.replaces


def _seconds(typed: str) -> float:
    from companion.overdubs.options import parse_start

    text = typed.strip().replace("−", "-")
    try:
        return -parse_start(text[1:]) if text.startswith("-") else parse_start(text.lstrip("+"))
    except CompanionError:
        raise CompanionError(
            f"'{tidy(typed)}' is not a ‹start›. Write a time in the demo, like 0:42.5, or -1.5 "
            "if your file begins that many seconds before it."
        ) from None


def _decibels(typed: str) -> float:
    text = "".join(typed.lower().split()).replace("−", "-").replace(",", ".").removesuffix("db")
    if not re.fullmatch(r"[+-]?[0-9]{1,3}(\.[0-9]{1,3})?", text):
        raise CompanionError(f"'{tidy(typed)}' is not a ‹level›. Write decibels, like -3 or +2.")
    return float(text)


def _placed(album: Album, card: PromptCard, delivery: Delivery, placing: MixPlacement) -> Delivery:
    if placing.start is not None:
        if not abs(placing.start) <= LATEST_START:
            raise CompanionError("The ‹start› has to be within an hour of the demo's.")
        delivery = replace(delivery, start=placing.start)
    if placing.level is not None:
        if not LEVELS[0] <= placing.level <= LEVELS[-1]:
            raise CompanionError(f"A ‹level› is from {LEVELS[0]} to +{LEVELS[-1]} decibels.")
        delivery = replace(delivery, level=placing.level)
    if placing.replaces is not None:
        delivery = replace(delivery, replaces=_replaced(album, card, tidy(placing.replaces)))
    if placing.full_mix is False:
        delivery = replace(delivery, holds=None)
    elif placing.full_mix and delivery.holds is None:
        delivery = replace(delivery, holds=tuple(other.id for other in _heard(album, card)))
    if placing.without:
        if delivery.holds is None:
            raise CompanionError("Only a ‹full-mix› can be ‹without› a card.")
        lacking = {_other(album, card, typed).id for typed in placing.without}
        delivery = replace(delivery, holds=tuple(c for c in delivery.holds if c not in lacking))
    return delivery


def _heard(album: Album, card: PromptCard) -> list[PromptCard]:
    """The other cards whose files were in the mix that the player could make."""
    return [
        other
        for other in album.state.cards
        if other.song == card.song and other != card
        if (take := audible_take(album, other, card.player))
        if any(arrived(album.folder, *file) for file in take.delivery.files)
    ]


def _replaced(album: Album, card: PromptCard, typed: str) -> str:
    if typed.lower() in _NOTHING:
        return ""
    return DEMO if typed.lower() in (DEMO, "demo") else str(_other(album, card, typed).id)


def _other(album: Album, card: PromptCard, typed: str) -> PromptCard:
    other = find_card(album, card.player, typed)
    if other.song != card.song or other == card or not may_see(album, other, card.player):
        raise CompanionError(f"{other.id} is not another track that you can hear on this song.")
    return other


def _is_sound(path: Path) -> bool:
    return path.suffix in MIDI_SUFFIXES or is_recording(path)


def _place_in_words(card: PromptCard, delivery: Delivery) -> list[str]:
    if delivery.holds is not None:
        under = listed([DEMO, *map(str, delivery.holds)])
        return [f"As a full mix, it takes the place of {under}."]
    replaced = replaced_by(card, delivery)
    if replaced == DEMO or replaced in map(str, card.made_from) or delivery.replaces:
        way_out = " To keep both, deliver it with ‹replaces› nothing." * (not delivery.replaces)
        return [f"In the mix it takes the place of {replaced}.{way_out}"]
    if card.track and delivery.replaces is None:
        return [
            "In the mix it plays on top of the rest. If it takes a track's place, say ‹replaces›."
        ]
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
