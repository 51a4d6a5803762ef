"""A band talks about its tracks: comments at a moment, and levels in the rough mix."""

from dataclasses import replace
from pathlib import Path

from companion.games.album.actions import Done
from companion.games.album.album import Album
from companion.games.album.cards import comments_on, find_card
from companion.games.album.delivering import MixPlacement
from companion.games.album.folder.store import editing, open_album
from companion.games.album.record import entries as e
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.state import PromptCard
from companion.games.album.secrets import audible_take
from generators.music.decibels import LOUDEST, QUIETEST, is_level
from generators.music.errors import CompanionError
from generators.music.times import clock_time, parse_start


def comment(folder: Path, player: str, card: str, text: str, at: str = "") -> Done:
    """Say something about a track, at a time in the rough mix such as "0:42"."""
    text, seconds = tidy(text), _moment(at)
    if not text:
        raise CompanionError("Write the comment first.")
    if len(text) > e.LONGEST_COMMENT:
        raise CompanionError(
            f"A comment has at most {e.LONGEST_COMMENT:,} letters, and this has {len(text):,}. "
            "Shorten it, or make it two."
        )
    with editing(folder) as album:
        about, heard = _heard(album, player, card)
        album.enter(player, e.Comment(about.id, about.picked_song, heard.file, seconds, text))
    return Done(album, (f"{player} commented on {about.id} at {clock_time(seconds)}.",))


def retract(folder: Path, player: str, entry: str) -> Done:
    """Take back one of the player's own comments, by the id of its entry."""
    with editing(folder) as album:
        writer, said = album.ledger.comments.get(entry, (None, None))
        if not said or writer != player:
            raise CompanionError("That is no comment of yours, or it was taken back already.")
        album.enter(player, e.Retraction(entry))
    return Done(album, (f"Took back your comment on {said.card} at {clock_time(said.at)}.",))


def retract_last(folder: Path, player: str, card: str, at: str = "") -> Done:
    """Take back the player's newest comment on a track, or the newest at that moment."""
    album = open_album(folder)
    about, _ = _heard(album, player, card)
    own = [said for said in comments_on(album, about, player) if said.player == player]
    if at:
        own = [said for said in own if clock_time(said.at) == clock_time(_moment(at))]
    if not own:
        there = f" at {clock_time(_moment(at))}" if at else ""
        raise CompanionError(f"You have no comment on {about.id}{there}.")
    return retract(folder, player, max((s.id for s in own), key=list(album.ledger.comments).index))


def set_level(folder: Path, player: str, card: str, typed: str) -> Done:
    """Set a track's level in the rough mix for the whole band, in decibels such as "-3"."""
    level = MixPlacement.typed(None, typed).level
    if level is None or not is_level(level):
        raise CompanionError(f"A level is from {QUIETEST} to +{LOUDEST} decibels.")
    with editing(folder) as album:
        about, heard = _heard(album, player, card)
        if level != heard.level and about.player == player:  # a delivery holds it, in an old format
            album.enter(player, replace(heard, level=level, note=""))
        elif level != heard.level:
            album.enter(player, e.TrackLevel(about.id, about.picked_song, level))
    return Done(album, (f"{about.id} is at {level:+g} dB in the rough mix.",))


def _heard(album: Album, player: str, typed: str) -> tuple[PromptCard, e.Delivery]:
    """Find a card and its track. A secret one is refused in the same words as a missing one."""
    card = find_card(album, player, typed)
    if not (take := audible_take(album, card, player)):
        raise CompanionError(f"{card.id} has no track that you can hear yet.")
    return card, take.delivery


def _moment(typed: str) -> float:
    try:
        seconds = parse_start(typed) if typed.strip() else 0.0
    except CompanionError:
        seconds = -1
    if not 0 <= seconds <= e.LATEST_START:
        raise CompanionError(f"'{tidy(typed)}' is no moment of the mix. Write a time, like 0:42.")
    return seconds
