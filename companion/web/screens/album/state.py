"""All that the album's page shows. Whatever could be secret is asked for by the visitor's seat."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from companion.games.album import board, turn
from companion.games.album.actions import waiting_choices
from companion.games.album.album import Album
from companion.games.album.cards import CardView, lifting_warning, tell
from companion.games.album.delivering import alters_whole_song, heard_with, replaced_by
from companion.games.album.demo_corrections import up_to_date
from companion.games.album.folder.machine import spare_path
from companion.games.album.folder.store import UnreadableAlbumError, candidates
from companion.games.album.folder.versions import RECORD, account_of
from companion.games.album.narration import recap
from companion.games.album.prompts.prompt import Prompt, prompt_for
from companion.games.album.record.entries import LONGEST_COMMENT, Delivery
from companion.games.album.rules import directives, vote
from companion.games.album.rules.costs import price, ways_to_pay
from companion.games.album.rules.state import ADDITIONS_TO_LOCK, DEMO, Phase, PromptCard
from companion.games.album.secrets import audible_take, may_see
from companion.games.album.session import AlbumSession
from companion.games.album.view import PoolSongView
from companion.web.call import Call
from companion.web.screens.album.opening import album_of, plainly, revision_of, screen
from generators.music.errors import CompanionError
from generators.music.times import exact_time


@dataclass(frozen=True)
class BoardLine:
    """A card on the board."""

    told: CardView
    player: str
    warning: str
    """What moving or striking it would do to a blind."""
    fields: dict[str, str | int]
    """What the form that corrects it opens with. Empty for a secret card."""
    level: float | None = None
    """Of its track in the rough mix. None if there is none that the visitor may hear."""


@dataclass(frozen=True)
class Row:
    """A song on the board."""

    view: PoolSongView
    status: str
    lines: list[BoardLine]
    has_sound: bool
    has_lost_demo: bool


@dataclass(frozen=True)
class OwnCard:
    id: str
    song: int
    prompt: Prompt
    is_polish: bool
    warning: str


@dataclass(frozen=True)
class DeliveryForm:
    """A card's last delivery, or what its first will be if nothing is changed."""

    card: str
    title: str
    is_delivered: bool
    has_files: bool
    note: str
    kind: str
    start: str
    level: str
    replaces: str
    replaceable: list[str]
    holdable: dict[str, bool]
    """The cards that a full mix may have in it, and whether it does."""


def delivery_form(album: Album, card: PromptCard) -> DeliveryForm:
    """Describe a card's delivery to its own player."""
    take, noted = album.ledger.take(card), album.ledger.noted(card)
    last = take.delivery if take else Delivery(card.id, card.picked_song)
    others = [c for c in album.state.cards if c.song == card.song and c != card]
    replaceable = [DEMO, *(str(c.id) for c in others if may_see(album, c, card.player))]
    replaces = replaced_by(card, last)
    if replaces not in replaceable or (not take and alters_whole_song(album, card)):
        replaces = "nothing"
    return DeliveryForm(
        card=str(card.id),
        title=album.song(card.song).title,
        is_delivered=bool(album.ledger.deliveries(card)),
        has_files=bool(take),
        note=noted.delivery.note if noted else "",
        kind="stem" if last.holds is None else "mix",
        start=exact_time(last.start) if last.start else "",
        level=f"{last.level:+g}" if last.level else "",
        replaces=replaces,
        replaceable=["nothing", *replaceable],
        holdable={
            str(other.id): last.holds is None or other.id in last.holds
            for other in heard_with(album, card)
        },
    )


@screen.state
def state(call: Call) -> dict[str, Any]:
    try:
        album = album_of(call)
    except UnreadableAlbumError as error:
        if not call.visitor.is_owner:
            raise
        html = call.html("album_copies.html", trouble=str(error), versions=_versions(call))
        return {"revision": "", "html": html}
    me = call.visitor.player if call.visitor.player in album.setup.players else None
    own_cards = [card for card in album.state.cards if card.player == me]
    ballot = album.ledger.ballots.get(me or "")
    session = AlbumSession(album, at_table=True)
    view, statuses = session.view(me), board.song_statuses(album)
    is_my_turn = album.state.has_turns and me == album.state.player and not album.conflict
    trail = album.history.trail
    html = call.html(
        "album_view.html",
        me=me,
        title=album.setup.title,
        view=view,
        phase=view.phase.value,
        headline=board.headline(album),
        news=board.news(album, me),
        progress=board.progress(album),
        players={name: board.player_status(album, name) for name in album.setup.players},
        rows={item.song.id: _row(album, me, item, statuses[item.song.id]) for item in view.songs},
        is_my_turn=is_my_turn,
        choices=session.choices(me),
        story=[e.text for e in recap(album, len(trail), me) if e.kind == "move"] if me else [],
        may_undo=bool(me and turn.may_undo(album, me)),
        chat=board.chat_message(album, me) if me else "",
        cards=[_own(album, card) for card in own_cards if album.ledger.is_open(card)],
        deliveries=[delivery_form(album, card) for card in own_cards],
        polished=len(album.state.polish),
        offers=_offers(album, me),
        has_put_in=bool(me and waiting_choices(album, me)),
        may_vote=bool(me) and album.phase is Phase.VOTE and "ballot" not in album.ledger.unread,
        ballot=dict(enumerate(ballot.points, 1)) if ballot else {},
        tracklist={song: board.credits(album, song, me) for song in album.tracklist},
        vote_remarks=board.remarks_on_the_vote(album),
        is_own_order=bool(album.ledger.order),
        corrections=board.corrections(album, me),
        instruments=", ".join(album.ledger.owned_by(me)) if me else "",
        settings=album.setup,
        today=date.today(),
        round_days=album.state.next_round_days,
        directives=directives,
        vote=vote,
        longest_comment=LONGEST_COMMENT,
        full=ADDITIONS_TO_LOCK,
        **_for_the_owner(call, album),
    )
    notices = [n for n in album.notices if not (call.visitor.is_owner and n == album.conflict)]
    return {
        "revision": revision_of(album, me),
        "html": html,
        "title": album.setup.title,
        "notices": plainly(call, notices),
        "real_dice": album.setup.dice.value == "table",
        "announce": "It is your turn." if is_my_turn else board.headline(album),
    }


def _row(album: Album, me: str | None, view: PoolSongView, status: str) -> Row:
    lines = [_line(album, me, card) for card in album.state.cards if card.song == view.song.id]
    has_sound = bool(view.song.files) or any(line.told.files for line in lines)
    view = replace(view, song=up_to_date(album, view.song))
    return Row(view, status, lines, has_sound, album.has_lost_demo(view.song))


def _line(album: Album, me: str | None, card: PromptCard) -> BoardLine:
    told = tell(album, card, me)
    if told.is_secret:
        return BoardLine(told, card.player, "", {})
    fields: dict[str, str | int] = {"song": card.song, "track": card.track, "note": card.note}
    if directive := card.directive:
        cells = directive.do, directive.instrument, *directive.effects
        names = "do", "instrument", "effect", "second-effect"
        fields |= {name: cell.value for name, cell in zip(names, cells, strict=False)}
    take = audible_take(album, card, me)
    level = take.delivery.level if take else None
    return BoardLine(told, card.player, lifting_warning(album, card), fields, level)


def _own(album: Album, card: PromptCard) -> OwnCard:
    prompt, warning = prompt_for(album, card), lifting_warning(album, card)
    return OwnCard(str(card.id), card.song, prompt, not card.directive, warning)


def _offers(album: Album, me: str | None) -> dict[str, str]:
    """The ways to pay for choosing another player's song."""
    if not me or album.phase is not Phase.ROUNDS:
        return {}
    ways = ways_to_pay(album.state, me, shift=False)
    return {pay.value: price(album.state, me, pay, "that player") for pay in ways}


def _for_the_owner(call: Call, album: Album) -> dict[str, Any]:
    if not call.visitor.is_owner:
        return {"versions": [], "outside": []}
    demos = (path for song in album.songs for path in song.demos(album.folder))
    outside = {str(path.resolve().parent) for path in demos if not album.may_read(path)}
    return {
        "versions": _versions(call) if album.conflict or album.lacks_moves else [],
        "trouble": "The copies of the album disagree, and turns wait until you have chosen one."
        if album.conflict
        else "This computer remembers moves that the album has lost.",
        "outside": sorted(outside),
    }


def _versions(call: Call) -> list[tuple[str, str, bool]]:
    """List the copies to choose from: each one's name, its account, and whether it is sound."""
    names = {
        call.path / RECORD: "The album as it is",
        spare_path(call.path): "This computer's spare copy",
    }
    found = []
    with suppress(CompanionError):  # there is none
        found = candidates(call.path)
    return [
        (names.get(one.path, "A copy that the sync left"), account_of(one, found), one.is_sound)
        for one in found
    ]
