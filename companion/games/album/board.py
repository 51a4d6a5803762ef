"""The board in words, for the terminal and the page alike."""

from datetime import date

from companion.games.album.album import Album
from companion.games.album.cards import day_text, due_text, open_cards, status, tell
from companion.games.album.moves import Lapsed
from companion.games.album.secrets import may_see
from companion.games.album.songs import Song
from companion.games.album.state import (
    ADDITIONS_TO_LOCK,
    LOCKS_TO_END,
    MOST_MAGIC_MOVES,
    MOST_SONGS_STARTED,
    Correction,
    Phase,
    State,
)
from companion.games.album.vote import ALBUM_SIZES
from companion.terminal.album.layout import wrapped
from companion.wording import counted, listed
from generators.overdub.directive import Instrument

_CREDITS = {
    Instrument.STRINGS: "strings",
    Instrument.THROAT: "voice or horns",
    Instrument.ALTER: "treatments",
    Instrument.KEYBOARD: "keys",
    Instrument.ETC: "percussion or sounds",
}


def board_text(album: Album, viewer: str | None) -> str:
    state = album.state
    lines = [album.setup.title + (f", as {viewer} sees it" if viewer else "")]
    lines += [*map(wrapped, [headline(album), *news(album, viewer)]), ""]
    for player, bonus in state.bonus.items():
        facts = filter(None, [counted(bonus, "bonus point"), player_status(album, player)])
        lines.append(wrapped("; ".join(facts), f"{player}: ", 4))
    lines += ["", wrapped(progress(album))]
    for song, remark in zip(album.songs, song_statuses(album).values(), strict=True):
        lines.append(song_line(state, song, remark))
        for card in state.cards:
            if card.song == song.id:
                told = tell(album, card, viewer)
                lines.append(wrapped(str(told), " " * 10, 12))
                if told.file:
                    lines.append(" " * 12 + told.file + " (not here yet)" * (not told.has_arrived))
    if amendments := corrections(album, viewer):
        lines += ["", "Amendments", *(wrapped(line, "  ", 4) for line in amendments)]
    if album.result:
        lines += ["", tracklist_text(album, viewer)]
    return "\n".join(lines)


def tracklist_text(album: Album, viewer: str | None) -> str:
    votes = result.votes if (result := album.result) else {}
    lines = ["Track list"]
    for place, song in enumerate(album.tracklist, 1):
        facts = f"song {song}, {counted(votes[song], 'vote')}"
        lines.append(wrapped(f"{album.song(song).title}  ({facts})", f"{place:3}. "))
        lines.append(wrapped(credits(album, song, viewer), " " * 7))
    return "\n".join([*lines, *map(wrapped, remarks_on_the_vote(album))])


def headline(album: Album) -> str:
    state, waiting = album.state, listed(album.waiting_for)
    if album.phase is Phase.DONE:
        return "The album is done."
    if album.phase is Phase.VOTE:
        return f"The vote. Waiting for {waiting} to vote."
    stage = f"Round {state.round}" if state.phase is Phase.ROUNDS else "The polish round"
    due = due_text(album, state.card_round)
    return f"{stage}{f', due {due}' if due else ''}. Waiting for {waiting} to take a turn."


def news(album: Album, viewer: str | None) -> list[str]:
    state = album.state
    lines = ["Bots played it. 'companion album undo' takes that back."] * state.setup.is_simulated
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


def progress(album: Album) -> str:
    state = album.state
    most = min(MOST_SONGS_STARTED, len(album.songs))
    return (
        f"Songs started: {len(state.counts)} of at most {most}. "
        f"Locked: {len(state.locked)} ({LOCKS_TO_END} end the rounds)."
    )


def player_status(album: Album, player: str) -> str:
    state, facts = album.state, []
    if cards := open_cards(album, player):
        late = sum((album.due(card.id.round) or date.max) < date.today() for card in cards)
        facts.append(
            f"{counted(len(cards), 'card')} to deliver" + f" ({late} overdue)" * bool(late)
        )
    facts += [f"must pick {album.song(song).title} (doubles)" for song in state.duty_songs(player)]
    if state.phase is Phase.ROUNDS and state.debts[player]:
        facts.append(f"owes {counted(state.debts[player], 'random pick')}")
    facts += [
        f"away {day_text(away.first)} to {day_text(away.last)}"
        for away in album.ledger.absences
        if away.player == player and away.last >= date.today()
    ]
    if album.phase is Phase.VOTE:
        facts.append("has voted" if player in album.ledger.ballots else "has yet to vote")
    return "; ".join(facts)


def dots(state: State, song: int) -> str:
    return "●" * state.counts[song] + "○" * (ADDITIONS_TO_LOCK - state.counts[song])


def song_line(state: State, song: Song, remark: str = "") -> str:
    label = f"{song.id:3} {dots(state, song.id)} "
    return wrapped(song.title + f"  ({remark})" * bool(remark), label)


def song_statuses(album: Album) -> dict[int, str]:
    state, result, statuses = album.state, album.result, {}
    for song in album.songs:
        is_shut = state.why_not_pick(song.id) is not None
        facts = ["locked" if state.is_locked(song.id) else "never started"] * is_shut
        facts += [counted(result.votes[song.id], "vote")] if result else []
        statuses[song.id] = ", ".join(facts)
    return statuses


def credits(album: Album, song: int, viewer: str | None) -> str:
    """Who delivered what."""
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
    """A reason may speak of a directive, so it is as secret as its card."""
    lines = []
    for fix in album.state.corrections:
        why = f' "{fix.why}"' if fix.why and _may_read(album, fix, viewer) else ""
        lines.append(f"{day_text(fix.day)}, {fix.player}: {fix.what}.{why}")
    return lines


def _may_read(album: Album, fix: Correction, viewer: str | None) -> bool:
    """A card that is struck out can be blind with no other, but its round may still be on."""
    if not fix.card or fix.player == viewer:
        return True
    if card := album.state.card(fix.card):
        return may_see(album, card, viewer)
    return album.state.phase is not Phase.ROUNDS or fix.card.round < album.state.round
