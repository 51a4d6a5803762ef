"""Random albums with a marker in every secret, looked for in all that another player can get.

Who may know what is worked out here from the rules, without asking the code that decides it.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.games.album import actions, talk
from companion.games.album.board import album_json
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.prompts.prompt import prompt_for
from companion.games.album.prompts.sketch import make_sketch
from companion.games.album.rules import moves as m
from companion.games.album.rules.directives import Column
from companion.games.album.rules.songs import Facts
from companion.games.album.rules.state import DEMO, CardId, Step
from companion.games.album.session import AlbumSession
from companion.games.album.sound.lineup import lineup
from companion.games.album.sound.mix import write_mix
from companion.games.album.turn import carry_on
from companion.games.album.view import turn_view
from companion.games.session import plain
from companion.overdubs.request import OverdubRequest
from companion.pages.album import _Page
from companion.terminal.album.board import board_text, card_text
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote, Track
from generators.overdub.directive import Directive, Do, Effect, Instrument
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.companion.games.album.tables import setup
from tests.companion.games.album.tones import RATE, samples_of, write_tone

SONGS = range(1, 4)
MARKER = r"zq\d+x"


def pitch_of(marker):
    return 4000 + 80 * int(marker[2:-1])


class Band:
    def __init__(self, seed, folder):
        self.chance, self.place = Random(seed), folder
        self.album = create(folder / "album", setup(self.chance.choice([2, 3, 3, 4]), 12))
        self.folder, self.players = self.album.folder, self.album.setup.players
        self.markers = {}
        """Each with its card, and with all the cards that it is made from."""
        self.sources, self.in_sound, self.delivered, self.dropped = {}, {}, set(), set()
        self.comments = set()
        for song in SONGS:
            actions.describe_song(self.folder, "Ana", str(song), Facts(key="C", tempo="120"))

    def marker(self, card, sources=()):
        self.markers[name := f"zq{len(self.markers)}x"] = card, {card, *sources}
        return name

    def is_barred(self, name, viewer):
        state = self.album.state
        if not (card := state.card(name)) or viewer == card.player:
            return False
        if card.id.round == state.round and self.players.index(viewer) >= state.seat:
            return True
        if name in self.dropped:
            return False
        if (viewer, name) in state.duties or (
            viewer == state.player and name in state.pick.answers
        ):
            return True
        return any(
            own.id.round == name.round or name in own.answers or own.id in card.answers
            for own in state.additions
            if own.player == viewer and own.song == card.song and own.id not in self.dropped
            if not {own.id, name} <= self.delivered
        )

    def is_secret(self, marker, viewer):
        card, parts = self.markers[marker]
        made_from = {source for part in parts for source in self.sources.get(part, ())}
        return viewer != card.player and any(self.is_barred(c, viewer) for c in parts | made_from)

    def pick(self):
        with editing(self.folder) as album:
            player, chance, state = album.state.player, self.chance, album.state
            name = CardId(player, state.round, state.pick_number)
            carry_on(album, player, at_table=True)
            if album.state.pick.step is Step.SONG:
                legal = album.state.legal_songs()
                album.play(
                    player, m.PickSong(chance.choice([s for s in legal if s in SONGS] or legal))
                )
            instrument = chance.choice([1, 3, 3, 6])  # strings, an alter, or doubles
            first = m.Roll((6, instrument), True), m.Place(Column.DO, Column.INSTRUMENT), m.Keep()
            for move in (
                *first,
                m.Roll((1,), True),
                m.Keep(),
                m.Choose(Do.MIMIC, self.marker(name)),
            ):
                album.play(player, move)
            if instrument == 6:
                album.play(player, m.Choose(Instrument.KEYBOARD))
            if instrument == 3:
                tracks = [told.card_id for told in turn_view(album, player).pick.tracks]
                album.play(player, m.Alter(track := chance.choice(tracks or [DEMO])))
                if track != DEMO:
                    source = CardId.parse(track)
                    self.sources[name] = {source, *self.sources.get(source, ())}

    def deliver(self, card):
        held = set()
        is_full = self.chance.random() < 0.5
        for other in self.album.state.cards:
            sound = self.in_sound.get(other.id)
            is_heard = sound and other.song == card.song and not self.is_secret(sound, card.player)
            if sound and ((is_full and is_heard) or other.id in self.sources.get(card.id, ())):
                held |= self.markers[sound][1]
        marker = self.marker(card.id, held)
        news = deliver(
            self.folder,
            card.player,
            str(card.id),
            self.take(marker),
            marker,
            MixPlacement(full_mix=is_full),
        ).news
        self.delivered.add(card.id)
        self.in_sound[card.id] = marker
        return news

    def take(self, marker):
        """A tone that stands for the marker, and often a MIDI track that is named by it."""
        files = [write_tone(self.place / f"{marker}.wav", pitch_of(marker), start=0, seconds=0.3)]
        if self.chance.random() < 0.5:
            track = Track.of(marker, [PlayedNote(0, 48, 21, 1, 0)])
            files.insert(0, self.place / f"{marker}.mid")
            files[0].write_bytes(midi_bytes(replace(demos.performance(track, bars=1), length=48)))
        return files

    def comment(self):
        """Have a player, who may not be allowed to, say something as secret as a track's sound."""
        card, player = self.chance.choice(list(self.in_sound)), self.chance.choice(self.players)
        sound = self.in_sound[card]
        marker = self.marker(card, self.markers[sound][1])
        with suppress(CompanionError):
            talk.comment(self.folder, player, str(card), marker, "0:01")
            assert not self.is_secret(sound, player)
            self.comments.add(marker)

    def in_the_mix(self, viewer, song):
        if not (tracks := lineup(self.album, song, viewer)).tracks:
            return ""
        news = write_mix(self.album, tracks, self.place / "mix.wav").news
        start = samples_of(self.place / "mix.wav")[: RATE // 4]
        spectrum = np.abs(np.fft.rfft(start * np.hanning(len(start)))) * 4 / len(start)
        found = [marker for marker in self.markers if spectrum[pitch_of(marker) // 4] > 0.002]
        assert len(found) == len(tracks.tracks)
        return " ".join([*news, *found])

    def step(self):
        """Do something, and return who did it and what they were told."""
        cards, luck = self.album.state.cards, self.chance.random()
        if luck < 0.4 or not cards:
            self.pick()
            return self.players[0], ()
        card = self.chance.choice(cards[-8:])
        if luck < 0.7 and card.player == "Ben":  # he is slow, so his blinds last
            card = self.chance.choice([c for c in cards[-8:] if c.player != "Ben"] or cards)
        if luck < 0.8:
            return card.player, self.deliver(card)
        if luck < 0.85:
            news = actions.drop(self.folder, card.player, str(card.id)).news
            self.dropped.add(card.id)
            return card.player, news
        why = self.marker(card.id)
        if luck < 0.88:
            return card.player, actions.strike(self.folder, card.player, str(card.id), why).news
        song = str(self.chance.choice(SONGS)) if luck < 0.94 else None
        edit = actions.CardEdit(song, note=self.marker(card.id))
        return card.player, actions.amend_card(
            self.folder, card.player, str(card.id), edit, why
        ).news

    def all_that_is_shown(self, viewer):
        album, session = self.album, AlbumSession(self.album)
        shown = album_json(album, viewer)
        texts = [board_text(album, viewer), json.dumps(shown)]
        texts.append(json.dumps(plain([session.view(viewer), session.choices(viewer)])))
        texts += [card_text(prompt_for(album, c)) for c in album.state.cards if c.player == viewer]
        texts.append(_Page(album, viewer, self.place).body())
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        texts += [
            path.read_text("latin-1")
            for path in files
            if path.suffix == ".mid" and path.name in "".join(texts)
        ]
        return "\n".join([*texts, *(path.name for path in files)])

    def sketch(self, viewer):
        own = [c for c in self.album.state.cards if c.player == viewer and c.song in SONGS]
        if not own:
            return ""
        request = OverdubRequest(Directive(Do.AMBIANCE, Instrument.KEYBOARD, (Effect.CLEAN,)))
        made = make_sketch(self.album, own[-1], request, Facts())
        return "\n".join([*made.news, made.whole.read_text("latin-1")])

    def check(self, text, viewer):
        found = set(re.findall(MARKER, text))
        assert [marker for marker in found if self.is_secret(marker, viewer)] == []
        return found


@pytest.mark.parametrize("seed", range(3))
def test_no_marker_reaches_a_player_from_whom_it_is_secret(seed, tmp_path):
    band, secrets, shared, sounds = Band(seed, tmp_path), 0, 0, 0
    comments = 0
    for step in range(45):
        try:
            player, news = band.step()
        except CompanionError:  # such as dropping a card twice
            continue
        band.album = album = open_album(band.folder)
        if band.in_sound and step % 2:
            band.comment()
            band.album = album = open_album(band.folder)
        band.check("\n".join(news), player)
        viewer = band.chance.choice(band.players)
        found = band.check(band.all_that_is_shown(viewer), viewer)
        comments += len(found & band.comments)
        shared += sum(band.markers[marker][0].player != viewer for marker in found)
        secrets += sum(band.is_secret(marker, viewer) for marker in band.markers)
        for each in band.players:
            band.check(board_text(album, each) + board_text(album, None), each)
        for card in album.state.cards[-3:]:
            if viewer not in (prompt := prompt_for(album, card, to_pass_on=True)).kept_from:
                band.check(prompt.markdown(), viewer)
        if step % 9 == 8:
            band.check(band.sketch(viewer), viewer)
        if step % 3 == 2:
            sounds += len(band.check(band.in_the_mix(viewer, band.chance.choice(SONGS)), viewer))
    assert secrets > 20 and shared > 20 and sounds > 3 and comments > 10
