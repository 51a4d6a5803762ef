"""Rounds, turns, who decides a pick, and the polish round.

An error here never names a die or a directive, since a damaged record shows it to any player.
"""

from datetime import date

from companion.games.album.rules.amending import amended
from companion.games.album.rules.costs import paid
from companion.games.album.rules.dice import OUT_OF_TURN, after_dice_move, check_roll, directive_of
from companion.games.album.rules.directives import SIDES
from companion.games.album.rules.moves import (
    Amend,
    ChosenSong,
    DiceMove,
    DutySong,
    Lapsed,
    Move,
    PickSong,
    Polish,
    Roll,
    Skip,
)
from companion.games.album.rules.setup import PolishLimit
from companion.games.album.rules.state import (
    ADDITIONS_TO_LOCK,
    LOCKS_TO_END,
    PICKS_A_TURN,
    POLISH_ROUND,
    AlbumState,
    CardId,
    Duty,
    Phase,
    Pick,
    PromptCard,
    Step,
)
from generators.music.errors import CompanionError
from generators.overdub.directive import Directive

GRACE_ROUNDS = (1, 2)
MOST_POLISHED = 3


def after(state: AlbumState, player: str, move: Move, day: date) -> AlbumState:
    """Return the state after a player's move on a day, or raise CompanionError."""
    if isinstance(move, Amend):
        return _settled(amended(state, player, move, day))
    if not state.has_turns:
        raise CompanionError("the last turn has been played.")
    if (move.player if isinstance(move, Skip) else player) != state.player:
        raise CompanionError(f"it is {state.player}'s turn.")
    if state.card_round not in state.starts:
        state = state._replace(
            starts={**state.starts, state.card_round: day},
            round_days={**state.round_days, state.card_round: state.next_round_days},
        )
    if state.phase is Phase.POLISH:
        return _settled(_polished(state, move))
    if isinstance(move, Skip):
        unanswered = tuple(Duty(state.player, card) for card in state.pick.answers)
        return _settled(_next_turn(state._replace(duties=unanswered + state.duties)))
    if not state.pick.song:
        return _song_decided(state, move)
    if not isinstance(move, DiceMove):
        raise CompanionError(OUT_OF_TURN)
    state = after_dice_move(state, move)
    directive = directive_of(state.pick)
    return _settled(_added(state, directive)) if directive else state


def takes_choices(state: AlbumState) -> bool:
    """Say whether another player may choose now: after a duty, and before a random pick."""
    pick = state.pick
    is_open = pick.step in (Step.SONG, Step.RANDOM_SONG) and not pick.song_rolls
    return state.phase is Phase.ROUNDS and is_open


def random_song(dice: tuple[int, ...]) -> int:
    """Return the song that two dice name: one for the set of six, and one for the song."""
    return (dice[0] - 1) * SIDES + dice[1]


def polish_left(state: AlbumState, player: str) -> int:
    """Count the songs that a player may still name in the polish round."""
    shared = state.setup.polish is PolishLimit.TOTAL
    used = sum(shared or card.player == player for card in state.polish)
    return 0 if player in state.passed else MOST_POLISHED - used


def _song_decided(state: AlbumState, move: Move) -> AlbumState:
    player = state.player
    match state.pick.step, move:
        case Step.DUTY, DutySong(song) if song == next(iter(state.duty_songs(player))):
            answers = state.duty_songs(player)[song]
            duties = tuple(duty for duty in state.duties if duty.card not in answers)
            return _on(state._replace(duties=duties, pick=Pick(answers=answers)), song)
        case _, ChosenSong(song, by, pay, entry) if takes_choices(state) and by != player:
            state = paid(state, by, pay, player, shift=False)
            return _on(state._replace(choices_taken=state.choices_taken | {entry}), song)
        case _, Lapsed(entry) if takes_choices(state):
            return state._replace(choices_taken=state.choices_taken | {entry})
        case Step.RANDOM_SONG, Roll(dice):
            check_roll(state, Roll(dice))
            if state.why_not_pick(random_song(dice)):
                again = state.pick._replace(song_rolls=state.pick.song_rolls + 1)
                return state._replace(pick=again)
            debts = {**state.debts, player: state.debts[player] - 1}
            return _on(state._replace(debts=debts), random_song(dice))
        case Step.SONG, PickSong(song):
            return _on(state, song)
    raise CompanionError(OUT_OF_TURN)


def _on(state: AlbumState, song: int) -> AlbumState:
    if reason := state.why_not_pick(song):
        raise CompanionError(f"song {song} cannot be picked: {reason}.")
    locks = state.counts[song] == ADDITIONS_TO_LOCK - 1
    pick = Pick(Step.TWO_DICE, song, state.pick.answers, locking_grace=locks)
    return state._replace(pick=pick)


def _added(state: AlbumState, directive: Directive) -> AlbumState:
    pick = state.pick
    card_id = CardId(state.player, state.round, state.pick_number)
    note = "; ".join(pick.notes)
    sources = state.altered_by(pick.track, pick.song) if pick.track else ()
    card = PromptCard(
        card_id, pick.song, pick.song, directive, note, pick.track, pick.answers, sources
    )
    ends_round = state.pick_number == PICKS_A_TURN and state.next_player == state.setup.players[0]
    duties = state.duties
    if pick.pair[0] == pick.pair[1] and not ends_round:
        duties += (Duty(state.next_player, card_id),)
    state = state.with_additions((*state.additions, card))._replace(duties=duties)
    if state.pick_number == PICKS_A_TURN:
        return _next_turn(state)
    return state._replace(pick=Pick(), pick_number=state.pick_number + 1)


def _next_turn(state: AlbumState) -> AlbumState:
    seat = (state.seat + 1) % len(state.setup.players)
    state = state._replace(seat=seat, pick=Pick(), pick_number=1)
    if seat == 0 and len(state.locked) >= LOCKS_TO_END:
        return state._replace(phase=Phase.POLISH, duties=(), round_grace=False)
    number = state.round + (seat == 0)
    return state._replace(round=number, round_grace=number in GRACE_ROUNDS)


def _settled(state: AlbumState) -> AlbumState:
    """Let duties lapse, pass over whoever has nothing to pick, and see who decides the pick."""
    if state.duties:
        standing = (
            duty
            for duty in state.duties
            if (card := state.card(duty.card)) and not state.is_locked(card.song)
        )
        state = state._replace(duties=tuple(standing))
    if state.phase is Phase.POLISH:
        return _next_polisher(state)
    if state.phase is not Phase.ROUNDS or state.pick.song:
        return state
    if all(state.why_not_pick(song.id) for song in state.setup.songs):
        return _settled(_next_turn(state))
    step = Step.RANDOM_SONG if state.debts[state.player] else Step.SONG
    step = Step.DUTY if state.duty_songs(state.player) else step
    return state if step is state.pick.step else state._replace(pick=state.pick._replace(step=step))


def _polished(state: AlbumState, move: Move) -> AlbumState:
    player, seat = state.player, state.setup.players.index(state.next_player)
    if isinstance(move, Skip):
        return state._replace(passed=state.passed | {player}, seat=seat)
    if not isinstance(move, Polish):
        raise CompanionError(OUT_OF_TURN)
    if reason := state.why_not_polish(move.song):
        raise CompanionError(f"song {move.song} cannot be polished: {reason}.")
    number = 1 + max((card.id.pick for card in state.polish if card.player == player), default=0)
    card = PromptCard(CardId(player, POLISH_ROUND, number), move.song, move.song, note=move.note)
    return state._replace(polish=(*state.polish, card), seat=seat)


def _next_polisher(state: AlbumState) -> AlbumState:
    players = state.setup.players
    seats = [(state.seat + step) % len(players) for step in range(len(players))]
    able = [seat for seat in seats if polish_left(state, players[seat]) > 0]
    if able and state.legal_songs():
        return state._replace(seat=able[0])
    return state._replace(phase=Phase.VOTE)
