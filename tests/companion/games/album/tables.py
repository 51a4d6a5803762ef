"""Albums in memory, played with dice that a test names."""

from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.record.entries import Delivery
from companion.games.album.rules import moves as m
from companion.games.album.rules.directives import Column
from companion.games.album.rules.setup import Setup
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import CardId, Phase, PromptCard
from generators.overdub.directive import Directive, Do, Effect, Instrument

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal")
DO, INSTRUMENT, EFFECT = Column
PLAIN = Directive(Do.MIMIC, Instrument.THROAT, (Effect.CLEAN,))


def setup(players=2, songs=22, seed=1, **settings):
    pool = tuple(PoolSong(n, f"Song {n}") for n in range(1, songs + 1))
    return Setup("Test", NAMES[:players], pool, seed, **settings)


def album(players=2, songs=22, **settings):
    return Album.new(Path("album"), setup(players, songs, **settings))


def staged(counts=None, players=2, songs=22, round=3, **state):
    """An album at the start of a later round, with so many of Ana's old additions on each song."""
    game = album(players, songs)
    old = [song for song, count in (counts or {}).items() for _ in range(count)]
    cards = tuple(PromptCard(CardId("Ana", 1, n), s, s, PLAIN) for n, s in enumerate(old, 1))
    fields = {"round": round, "round_grace": False} | state
    game.history.state = game.state.with_additions(cards)._replace(**fields)
    return game


def at_the_vote(counts=None, **options):
    return staged(counts, phase=Phase.VOTE, **options)


def play(game, *moves):
    for move in moves:
        game.play(game.state.player, move)
    return game


def roll(*dice):
    return m.Roll(dice, at_table=True)


def dice(game, do=1, instrument=2, effect=1):
    """The dice of a pick whose song is settled."""
    first = roll(do, instrument), m.Place(DO, INSTRUMENT), m.Keep()
    return play(game, *first, roll(effect), m.Keep())


def pick(game, song, *faces):
    return dice(play(game, m.PickSong(song)), *faces)


def picks(game, *songs):
    for song in songs:
        pick(game, song)
    return game


def placed(game, song=1, do=1, instrument=2):
    return play(game, m.PickSong(song), roll(do, instrument), m.Place(DO, INSTRUMENT))


def skip(game, turns=1):
    for _ in range(turns):
        play(game, m.Skip(game.state.player))
    return game


def card(game, name):
    return game.state.card(CardId.parse(name))


def deliver(game, name, **facts):
    done = card(game, name)
    game.enter(done.player, Delivery(done.id, done.picked_song, **facts))
