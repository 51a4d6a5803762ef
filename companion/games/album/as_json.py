"""What `show --json` prints for an album. What is secret is left out, key and all."""

from typing import Any

from companion.games.album.album import Album
from companion.games.album.cards import status
from companion.games.album.secrets import is_blind, may_see
from companion.games.album.setup import GAME
from companion.games.album.songs import Song
from companion.games.album.state import Card
from companion.games.album.tracks import latest_file


def album_json(album: Album, viewer: str | None) -> dict[str, Any]:
    state, result = album.state, album.result
    due = album.due(state.card_round) if state.has_turns else None
    return {
        "game": GAME,
        "title": album.setup.title,
        "as": viewer,
        "phase": album.phase.value,
        "round": state.round,
        "magic": state.is_magic,
        "due": due and due.isoformat(),
        "conflict": album.conflict is not None,
        "waiting": album.waiting_for,
        "players": [{"name": name, "bonus": bonus} for name, bonus in state.bonus.items()],
        "tracklist": [album.song(song).title for song in album.tracklist],
        "tied": [album.song(song).title for song in result.tied] if result else [],
        "songs": [
            _song(album, song, viewer) | ({"votes": result.votes[song.id]} if result else {})
            for song in album.songs
        ],
    }


def _song(album: Album, song: Song, viewer: str | None) -> dict[str, Any]:
    state = album.state
    return {
        "id": song.id,
        "title": song.title,
        "files": song.files,
        "key": song.key or None,
        "tempo": float(song.tempo) if song.tempo.replace(".", "", 1).isdecimal() else None,
        "meter": song.meter or None,
        "chords": song.chords or None,
        "locked": state.is_locked(song.id),
        "additions": [_card(album, c, viewer) for c in state.additions if c.song == song.id],
        "polish": [_card(album, c, viewer) for c in state.polish if c.song == song.id],
    }


def _card(album: Album, card: Card, viewer: str | None) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "card": str(card.id),
        "player": card.player,
        "status": status(album, card),
    }
    if card.directive:
        shown |= {"round": card.id.round, "blind": is_blind(album.state, card)}
    if not may_see(album, card, viewer):
        return shown
    if directive := card.directive:
        shown |= {
            "do": directive.do.value,
            "instrument": directive.instrument.value,
            "effects": [effect.value for effect in directive.effects],
        }
    file = latest_file(album, card)
    deliveries = album.ledger.deliveries(card)
    extras = {
        "note": card.note,
        "track": card.track,
        "file": file and file.file,
        "delivery_note": deliveries and deliveries[-1][1].note,
    }
    return shown | {key: value for key, value in extras.items() if value}
