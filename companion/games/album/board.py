"""The board as a viewer may know it: in words for every front end, and as JSON."""

from datetime import date, timedelta
from typing import Any

from companion.games.album.album import Album
from companion.games.album.cards import (
    advantages,
    comments_on,
    day_text,
    due_text,
    open_cards,
    status,
)
from companion.games.album.demo_corrections import up_to_date
from companion.games.album.record.entries import Looker
from companion.games.album.rules.moves import Amend, Lapsed
from companion.games.album.rules.setup import GAME
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import (
    ADDITIONS_TO_LOCK,
    LOCKS_TO_END,
    MOST_MAGIC_MOVES,
    MOST_SONGS_STARTED,
    Phase,
    PromptCard,
)
from companion.games.album.rules.vote import ALBUM_SIZES
from companion.games.album.secrets import (
    is_blind,
    may_read_reason,
    may_see,
    shown_files,
    shown_note,
)
from companion.wording import counted, listed
from generators.overdub.directive import Instrument

_LOOKS_ARE_NEWS = timedelta(days=30)
"""After that they are still listed with the amendments."""
_CREDITS = {
    Instrument.STRINGS: "strings",
    Instrument.THROAT: "voice or horns",
    Instrument.ALTER: "treatments",
    Instrument.KEYBOARD: "keys",
    Instrument.ETC: "percussion or sounds",
}


def headline(album: Album) -> str:
    """Say in a line where the album stands, and who is awaited."""
    state, waiting = album.state, listed(album.waiting_for)
    if album.phase is Phase.DONE:
        return "The album is done."
    if album.phase is Phase.VOTE:
        if "ballot" in album.ledger.unread:
            return "The vote. A ballot has been cast that iCloud or another sync has yet to bring."
        return f"The vote. Waiting for {waiting} to vote."
    stage = f"Round {state.round}" if state.phase is Phase.ROUNDS else "The polish round"
    due = due_text(album, state.card_round)
    return f"{stage}{f', due {due}' if due else ''}. Waiting for {waiting} to take a turn."


def news(album: Album, viewer: str | None) -> list[str]:
    """List what the viewer should know before the next turn."""
    state = album.state
    lines = _looks(album, since=date.today() - _LOOKS_ARE_NEWS)
    if state.is_magic:
        left = counted(MOST_MAGIC_MOVES - state.magic_moves, "magic move")
        lines.append(f"This is the magic phase, with {left} left.")
    if state.phase is Phase.ROUNDS and len(state.locked) >= LOCKS_TO_END:
        lines.append(f"{LOCKS_TO_END} songs are locked, so this is the last round with dice.")
    lines += [
        f"You have put in {album.song(choice.song).title} for {choice.target}."
        for mover, choice in album.choices.values()
        if mover == viewer
    ]
    for made in album.history.trail:
        if isinstance(made.move, Lapsed) and made.before.round >= state.round - 1:
            mover, choice = album.ledger.choices.get(made.move.entry, (None, None))
            if choice and mover == viewer and state.phase is Phase.ROUNDS:
                title = album.song(choice.song).title
                lines.append(f"Your choice of {title} for {choice.target} lapsed, at no cost.")
    return lines


def _looks(album: Album, since: date = date.min) -> list[str]:
    """Tell when secrets were opened by someone else. A host's one seat is their own."""
    looks = album.ledger.looks
    hosts_seats = {player for _, player, by in looks if by is Looker.HOST}
    lines = []
    for day, player, by in looks:
        if by is Looker.BOTS:
            what = "the host rehearsed with bots, which opened every secret"
        elif by is Looker.COPY:
            what = "the host made a copy of the album, with every secret in it"
        elif by is Looker.BANDMATE:
            what = f"{player}'s link was opened in a browser that had another player's seat"
        elif len(hosts_seats) > 1:
            what = f"the host took {player}'s seat, and could see {player}'s secrets"
        else:
            continue
        if day >= since:
            lines.append(f"On {day_text(day)} {what}.")
    return list(dict.fromkeys(lines))


def chat_message(album: Album, player: str) -> str:
    """Write what to tell the band after a player's turn. It has only what everyone may know.

    It is empty once another player has moved.
    """
    state = album.state
    turns = (made for made in reversed(album.history.trail) if not isinstance(made.move, Amend))
    if not (made := next(turns, None)) or made.before.player != player:
        return ""
    last = made.before
    cards = [c for c in state.cards if c.player == player and c.id.round == last.card_round]
    if last.phase is Phase.POLISH:
        named = [] if player in state.passed else cards[-1:]
        did = f"will polish {album.song(named[0].song).title}" if named else "passed"
    else:
        songs = listed(dict.fromkeys(_picked(album, card) for card in cards))
        did = f"picked {songs or 'nothing'} in round {last.round}"
    sentences = [f"{album.setup.title}: {player} {did}."]
    sentences += [
        f"{other} must pick {album.song(song).title} (doubles)."
        for other in album.setup.players
        for song in state.duty_songs(other)
    ]
    return " ".join([*sentences, headline(album)])


def _picked(album: Album, card: PromptCard) -> str:
    others = listed(dict.fromkeys(other.player for other in album.state.partners(card)))
    title, remarks = album.song(card.song).title, []
    if others:
        remarks.append(f"double blind with {others}")
    if album.state.is_locked(card.song):
        remarks.append("now locked")
    return f"{title} ({', '.join(remarks)})" if remarks else title


def progress(album: Album) -> str:
    """Say how many songs are started and locked."""
    state = album.state
    most = min(MOST_SONGS_STARTED, len(album.songs))
    return (
        f"Songs started: {len(state.counts)} of at most {most}. "
        f"Locked: {len(state.locked)} ({LOCKS_TO_END} end the rounds)."
    )


def player_status(album: Album, player: str) -> str:
    """Say what a player has to do, and when they are away. Everyone may know it."""
    state, facts = album.state, []
    if cards := open_cards(album, player):
        late = sum((album.due(card.id.round) or date.max) < date.today() for card in cards)
        overdue = f" ({late} overdue)" if late else ""
        facts.append(f"{counted(len(cards), 'card')} to deliver{overdue}")
    facts += [f"must pick {album.song(song).title} (doubles)" for song in state.duty_songs(player)]
    if state.phase is Phase.ROUNDS and state.debts[player]:
        facts.append(f"owes {counted(state.debts[player], 'random pick')}")
    facts += [
        f"away {day_text(away.first)} to {day_text(away.last)}"
        for away in album.ledger.absences
        if away.player == player and away.last >= date.today()
    ]
    if album.phase is Phase.VOTE and player in album.ledger.ballots:
        facts.append("has voted")
    elif album.phase is Phase.VOTE and player in album.waiting_for:
        facts.append("has yet to vote")
    if any((seat, by) == (player, Looker.HOST) for _, seat, by in album.ledger.looks):
        facts.append("seat taken by the host")
    return "; ".join(facts)


def dots(additions: int) -> str:
    """Draw a song's additions as filled dots, out of those that lock it."""
    return "●" * additions + "○" * (ADDITIONS_TO_LOCK - additions)


def song_statuses(album: Album) -> dict[int, str]:
    """Say, by song number, whether each is locked or shut out, and its votes."""
    state, result, statuses = album.state, album.result, {}
    for song in album.songs:
        facts = []
        if state.why_not_pick(song.id):
            facts.append("locked" if state.is_locked(song.id) else "never started")
        facts += [counted(result.votes[song.id], "vote")] if result else []
        statuses[song.id] = ", ".join(facts)
    return statuses


def credits(album: Album, song: int, viewer: str | None) -> str:
    """Say who delivered what on a song, as far as the viewer may know."""
    parts: dict[str, list[str]] = {}
    for card in album.state.cards:
        if card.song == song and status(album, card) == "delivered":
            part = _CREDITS[card.directive.instrument] if card.directive else "polish"
            parts.setdefault(card.player, []).append(
                part if may_see(album, card, viewer) else "a blind track"
            )
    lines = (f"{player}: {', '.join(dict.fromkeys(played))}" for player, played in parts.items())
    return "; ".join(lines) or "the demo as it was"


def remarks_on_the_vote(album: Album) -> list[str]:
    """List any tie at the cut, and whether the band overrode the vote."""
    result, lines = album.result, []
    if album.ledger.order:
        lines.append("The band set this list itself, in place of the vote's.")
    if result and result.tied:
        votes = counted(result.votes[result.tied[0]], "vote")
        titles = listed([album.song(song).title for song in result.tied])
        lines.append(
            f"A tie at {votes} straddles every cut from {ALBUM_SIZES[0]} to {ALBUM_SIZES[-1]}: "
            f"{titles}. The vote ranks them by voters, additions, earlier lock and pool order."
        )
    return lines


def corrections(album: Album, viewer: str | None) -> list[str]:
    """List the amendments, with the reasons that the viewer may read, and then the marks."""
    lines = []
    for fix in album.state.corrections:
        why = f' "{fix.why}"' if fix.why and may_read_reason(album, fix, viewer) else ""
        lines.append(f"{day_text(fix.day)}, {fix.player}: {fix.what}.{why}")
    return lines + _looks(album)


def album_json(album: Album, viewer: str | None) -> dict[str, Any]:
    """Return what `show --json` prints. What is secret is left out, key and all."""
    state, result = album.state, album.result
    remarks = {str(card.id): said for card in state.cards if (said := advantages(album, card))}
    due = album.due(state.card_round) if state.has_turns else None
    looks = [
        {"day": day.isoformat(), "player": player, "by": by.value}
        for day, player, by in album.ledger.looks
    ]
    extras = {"remarks": remarks, "looks": looks}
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
    } | {key: value for key, value in extras.items() if value}


def _song(album: Album, song: PoolSong, viewer: str | None) -> dict[str, Any]:
    state, song = album.state, up_to_date(album, song)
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


def _card(album: Album, card: PromptCard, viewer: str | None) -> dict[str, Any]:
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
    files = [file for file, _ in shown_files(album, card, viewer)]
    extras = {
        "note": card.note,
        "track": card.track,
        "file": files and files[0],
        "more_files": files[1:],
        "delivery_note": shown_note(album, card, viewer),
        "comments": [
            {"player": comment.player, "at": comment.at, "text": comment.text}
            for comment in comments_on(album, card, viewer)
        ],
    }
    return shown | {key: value for key, value in extras.items() if value}
