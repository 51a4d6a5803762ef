"""Meter Maids: the table for everyone, and a hand for whoever holds its seat."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.responses import Response

from companion.games.chance import REAL_DECK
from companion.games.maids import advice, theory
from companion.games.maids.cards import DECK, Kind, as_card, in_words, read_card, words_of
from companion.games.maids.game import NAME, as_music
from companion.games.maids.moves import End
from companion.games.maids.notation import move_text
from companion.games.maids.session import MaidsSession, new_game
from companion.games.maids.settings import (
    METERS,
    SETTING_HEADERS,
    MaidsSettings,
    read_players,
)
from companion.games.maids.table import EVERY_LETTER_POINTS
from companion.games.session import Outcome, RecordError, StaleMoveError
from companion.pages import card_notation
from companion.pages.childrens_sheet import childrens_page
from companion.storage.files import write_file
from companion.storage.locks import locked
from companion.web.call import Call, ForbiddenError
from companion.web.guards import links_of
from companion.web.keys import OUT_OF_TURN, Access
from companion.web.notices import offer
from companion.web.pages import address
from companion.web.routing import Screen, Who
from companion.web.screens import links
from companion.web.screens.maids.seating import Seating, marked_hands, seating_of
from companion.web.sound import performance_sound
from companion.web.transfers import download
from generators.compose.brief import Phrase
from generators.compose.maids.practice import SLOW_TEMPO, TEMPO, practice
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from generators.perform.tracks import perform

screen = Screen("maids", (NAME,), "Table", Who.TABLE)

_LONGEST_TRIAL = 12
"""Beats."""


@screen.state
def state(call: Call) -> dict[str, Any]:
    session = MaidsSession.open(call.path)
    seating = seating_of(call, session)
    view, player = session.view(seating.player), seating.player
    players = view.table.settings.players
    next_game = _next_game(call) if view.finished else None
    html = call.html(
        "maids_view.html",
        view=view,
        settings=view.table.settings,
        me=players.index(player) if player else None,
        seating=seating,
        marked=marked_hands(call, session, seating.free),
        is_copied=call.site.keys.link(Access.HAND, call.item.name) is not None,
        choices=session.choices(player),
        can_undo=_can_undo(call, session, seating),
        next_game=next_game,
        code=_code(call) if seating.free and not view.finished else None,
        moves=_moves_in_words(session),
        deck=list(dict.fromkeys(DECK)),
        meters=METERS,
        every_letter=EVERY_LETTER_POINTS,
        Kind=Kind,
        notation=card_notation,
        read_card=read_card,
        in_words=in_words,
        cards_in=_cards_in,
        score_sum=advice.score_sum,
    )
    return {
        "revision": session.revision,
        "title": view.title,
        "html": html,
        "notices": session.game.notices if call.visitor.is_owner else (),
        "plays": session.game.claims_played_on(),
        "turn": None if view.real or view.finished else players[view.turn],
        "is_host": call.visitor.is_owner or not call.visitor.player,
        "has_next_game": next_game is not None,
        "told": list(map(in_words, view.news)),
    }


@screen.post("new", item=False)
def new(call: Call) -> dict[str, Any]:
    """Start a game. Where there is one person, that is the host, who is seated at once."""
    names, is_real = read_players(call.text("players")), call.text("deck", "") == REAL_DECK
    people = [name for seat, name in enumerate(names) if not MaidsSettings(names).is_bot(seat)]
    if is_real and len(people) < len(names):
        raise CompanionError("No bot can hold real cards. Name only the people at the table.")
    title = printable(call.text("title", ""))
    with call.site.folder.creating(title or "Meter Maids", ".txt") as path:
        record = new_game(path, {"players": ", ".join(names), **_settings(call)}, is_real)
        if not record.title.startswith(title):  # the file's name cannot spell it
            record = record.with_header("title", title)
        MaidsSession(record)
    if len(people) == 1:
        call.given.append(call.site.keys.claim(path.name, people[0]))
    return {"go": address(screen.name, path.name)}


@screen.post("again", Who.TABLE)
def play_again(call: Call) -> dict[str, Any]:
    """Go on to the next game at this table. The host or the tablet starts it, and only once."""
    keys = call.site.keys
    with locked(call.path):
        session = MaidsSession.open(call.path)
        if not session.game.finished:
            raise CompanionError("This game is not over yet.")
        name = _next_game(call) or _start_next_game(call, session)
    held = links_of(call.request, call.site)
    call.given += [link for link in keys.carried_over(held) if link.item == name]
    if keys.owner in held or any(link.role is not Access.JOIN for link in call.given):
        return {"go": address(screen.name, name)}
    if not call.given:
        raise ForbiddenError("Your link does not open the next game. Ask the host for one.")
    return {"go": address(links.joining.name, name)}


@screen.post("take", Who.TABLE)
def take_screen(call: Call) -> None:
    """Show the cards of the player in turn on a shared screen, which leaves a mark."""
    session = _session_in_view(call)
    seating = seating_of(call, session)
    if call.text("player") != (seating.awaited or seating.player):
        raise ForbiddenError("This screen cannot show those cards now.")
    if seating.awaited:
        call.given.append(call.site.keys.show_hand(call.item.name, seating.awaited, session.turn))


@screen.post("cover", Who.TABLE)
def cover(call: Call) -> None:
    if not seating_of(call, MaidsSession.open(call.path)).may_share:
        raise ForbiddenError("Only a shared screen covers its cards.")
    call.site.keys.cover_hands(call.item.name)


@screen.post("play", Who.TABLE)
def play(call: Call) -> dict[str, Any]:
    """With real cards the host keeps everyone's score. With dealt ones, a seat makes its moves."""
    session, move = _session_in_view(call), call.text("move")
    seating = seating_of(call, session)
    if not session.game.state.real:
        player: str | None = _player(seating)
    elif call.visitor.is_owner:
        player = None
    elif (player := call.text("player", seating.player or "")) not in seating.own:
        raise ForbiddenError("This screen cannot claim for that player.")
    with _cards_in_words(), _covering_hands(call, session):
        return _told(session.play(move, call.revision, player))


@screen.post("undo", Who.TABLE)
def undo(call: Call) -> None:
    session = _session_in_view(call)
    player = _undoer(call, session, seating_of(call, session))
    with _covering_hands(call, session):
        session.undo(call.revision, player)


@screen.post("correct")
def correct(call: Call) -> dict[str, Any]:
    """Change a move, whatever has been claimed since its form was opened."""
    session, move = MaidsSession.open(call.path), call.text("move").strip()
    index = _move_in_view(call, session)
    if not move:
        raise CompanionError("Write the move, or go back and strike it out.")
    with _cards_in_words():
        outcome = session.correct(index, move, session.revision)
    return {**_told(outcome), "move": _moves_in_words(session)[index]}


@screen.post("strike")
def strike(call: Call) -> dict[str, Any]:
    session = MaidsSession.open(call.path)
    index = _move_in_view(call, session)
    move = move_text(*session.game.history[index], session.game.state.settings.players)
    with _cards_in_words():
        session.correct(index, None, session.revision)
    struck = f"Struck out “{call.text('was')}”."
    return {"news": [offer(struck, "Undo", act="restore", fields={"index": index, "move": move})]}


@screen.post("restore")
def restore(call: Call) -> None:
    session = MaidsSession.open(call.path)
    with _cards_in_words():
        session.put_back(call.integer("index"), call.text("move"), call.revision)


@screen.post("settings")
def set_up(call: Call) -> None:
    """Change settings, whatever moves are made meanwhile. Hands that lay open keep a mark."""
    with locked(call.path):
        session = MaidsSession.open(call.path)
        were_open = session.open_hands
        session.set_up(_settings(call), session.revision)
    if were_open and not session.open_hands:
        for name in links.seats(call):
            call.site.keys.show_hand(call.item.name, name, OUT_OF_TURN)


@screen.get("hint", Who.TABLE)
def hint(call: Call) -> dict[str, Any]:
    session = MaidsSession.open(call.path)
    player = _player(seating_of(call, session))
    hint = session.hint(player)
    named = [choice for choice in session.choices(player) if choice.move == hint.move]
    cards = f": {_cards_in(hint.move)}" if named and named[0].points is not None else ""
    lead = f"{named[0].label}{cards}. " if named else ""
    return {"move": hint.move, "words": in_words(lead + hint.reasons)}


@screen.get("claim", Who.TABLE)
def hear_claim(call: Call) -> Response:
    table = MaidsSession.open(call.path).view().table
    claim = table.claim(call.integer("number"))
    tempo, count_in = SLOW_TEMPO if call.integer("slow", 0) else TEMPO, call.integer("count", 0)
    score = practice(as_music(claim, table), claim.seat, tempo, count_in=bool(count_in))
    return performance_sound(call, perform(score))


@screen.get("cards", Who.TABLE)
def hear_cards(call: Call) -> Response:
    """Play any cards in a row over a click, slowly, whether or not they make a measure."""
    cards = tuple(card for card in map(read_card, words_of(call.text("cards"))) if card.beats)
    if not any(card.letters for card in cards) or theory.beats_of(cards) > _LONGEST_TRIAL:
        raise CompanionError(f"Lay a note, and no more than {_LONGEST_TRIAL} beats, to hear them.")
    phrase = Phrase((tuple(card.figure for card in cards),))
    score = practice(phrase, 0, SLOW_TEMPO, count_in=False)
    return performance_sound(call, perform(score))


@screen.get("piece", Who.TABLE)
def hear_piece(call: Call) -> Response:
    return performance_sound(call, call.source().performance())


@screen.get("sheet")
def childrens_sheet(call: Call) -> Response:
    """Download the claims in large print, for the instrument in `instrument`."""
    page = childrens_page(MaidsSession.open(call.path).game, call.text("instrument"))
    write_file(path := call.scratch() / f"{call.path.stem} for children.html", page.encode())
    return download(path)


def _session_in_view(call: Call) -> MaidsSession:
    """Open the game, and refuse if it has moved on since the page was drawn."""
    session = MaidsSession.open(call.path)
    session.check(call.revision)
    return session


def _player(seating: Seating) -> str:
    if seating.player:
        return seating.player
    if seating.awaited:
        raise ForbiddenError(f"Pass the screen to {seating.awaited} first.")
    raise ForbiddenError("Nobody at this screen has the turn.")


def _undoer(call: Call, session: MaidsSession, seating: Seating) -> str | None:
    """Return in whose name an undo is made. The host needs none, and may undo anyone's move."""
    if call.visitor.is_owner:
        return None
    if not seating.own:
        raise ForbiddenError("Only a player or the host can undo a move.")
    return session.last_mover if session.last_mover in seating.own else seating.own[0]


def _can_undo(call: Call, session: MaidsSession, seating: Seating) -> bool:
    may_undo = call.visitor.is_owner or bool(seating.own)
    return may_undo and session.can_undo(_undoer(call, session, seating))


@contextmanager
def _covering_hands(call: Call, session: MaidsSession) -> Iterator[None]:
    """Cover the cards on shared screens if the turn passes, so that no undo uncovers them."""
    before = session.waiting_for, session.turn
    yield
    if (session.waiting_for, session.turn) != before:
        call.site.keys.cover_hands(call.item.name)


@contextmanager
def _cards_in_words() -> Iterator[None]:
    """Word a refusal for those who never type a card."""
    try:
        yield
    except (RecordError, StaleMoveError):
        raise
    except CompanionError as error:
        raise type(error)(in_words(str(error))) from None


def _next_game(call: Call) -> str | None:
    """Return the name of the game that was started after this one, if it is still there."""
    keys = call.site.keys
    names = (link.item for link in keys.carried_over(keys.links_to(call.item.name)))
    return next((name for name in names if name and (call.site.folder.root / name).exists()), None)


def _start_next_game(call: Call, session: MaidsSession) -> str:
    """Save the next game as "Class 2" after "Class", and "Class 3" after that."""
    if not seating_of(call, session).may_share:
        raise ForbiddenError("The host or the shared tablet starts the next game.")
    first = call.path.with_stem(re.sub(r"(?<=.) \d+$", "", call.path.stem))
    title = first.stem if first.exists() else call.path.stem
    with call.site.folder.creating(title, ".txt") as path:
        MaidsSession(session.next_game(path))
    call.site.keys.issue(Access.TABLE, call.item.name)  # at least one link has to lead on
    call.site.keys.carry_over(call.item.name, path.name)
    return path.name


def _moves_in_words(session: MaidsSession) -> list[str]:
    """List the moves of a game with real cards, as the host reads and corrects them."""
    state, moves = session.game.state, []
    for seat, move in session.game.history if state.real else ():
        text = move_text(seat, move, state.settings.players)
        moves.append(text if isinstance(move, End) else in_words(text))
    return moves


def _move_in_view(call: Call, session: MaidsSession) -> int:
    """Return the index of the move to correct, if it still is what the page showed."""
    index = call.integer("index")
    if _moves_in_words(session)[index : index + 1] != [call.text("was")] or index < 0:
        raise CompanionError("That move has changed since. Choose it from the list again.")
    return index


def _settings(call: Call) -> dict[str, str]:
    return {n: call.text(n) for n in SETTING_HEADERS if n in call.fields and n != "players"}


def _told(outcome: Outcome) -> dict[str, Any]:
    return {"news": list(map(in_words, outcome.news))}


def _cards_in(move: str) -> str:
    cards = filter(None, map(as_card, move.split()))
    return ", ".join(card.name for card in cards if card.beats)


def _code(call: Call) -> str | None:
    """Only a screen of the host's shows the code: a link for the table gives no way to a seat."""
    site = call.site
    if not (site.addresses.is_shared and site.keys.owner in links_of(call.request, site)):
        return None
    return links.qr_code(site.url(site.keys.issue(Access.JOIN, call.item.name)))
