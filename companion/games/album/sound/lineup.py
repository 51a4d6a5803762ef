"""Which tracks are in a song's rough mix for one listener, and where each sits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.delivering import replaced_by
from companion.games.album.record.entries import Delivery
from companion.games.album.record.ledger import Delivered
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import DEMO, PromptCard
from companion.games.album.secrets import audible_take, sound_kept_from
from companion.games.album.sound.midi_tracks import MidiTracks
from companion.games.album.tracks import arrived
from companion.storage.midi_files import read_midi
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from midi_out.audio.decode import Recording
from midi_out.smf import MIDI_SUFFIXES

Sound = Recording | Performance


@dataclass(frozen=True)
class MixTrack:
    name: str
    """`DEMO`, or a card's id."""
    sounds: tuple[Sound, ...]
    start: float = 0
    """Seconds from the start of the demo."""
    level: float = 0
    is_whole_song: bool = False
    kept_from: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lineup:
    song: PoolSong
    tracks: tuple[MixTrack, ...]
    notices: tuple[str, ...]
    """What had to be left out. Nothing that is secret is mentioned."""

    @property
    def kept_from(self) -> list[str]:
        """The players from whom any of the tracks is still secret."""
        return list(dict.fromkeys(player for track in self.tracks for player in track.kept_from))


def lineup(
    album: Album,
    song: int,
    viewer: str | None,
    sketch: tuple[PromptCard, Performance] | None = None,
    without: PromptCard | None = None,
) -> Lineup:
    """Gather the demo and the delivered tracks that a viewer may hear. None is the whole band.

    A sketch is a card with a MIDI part, which then stands for whatever it was delivered with.
    """
    gathered = _Gathering(album, album.song(song))
    for card in album.state.cards:
        if card.song != song or card == without:
            continue
        if sketch and card == sketch[0]:
            take = Delivered(date.today(), Delivery(card.id, song), album.ledger.serial + 1)
            gathered.add(card, take, [sketch[1]])
        elif take_heard := audible_take(album, card, viewer):
            paths = [arrived(album.folder, *file) for file in take_heard.delivery.files]
            if all(paths):
                gathered.add(card, take_heard, list(filter(None, paths)))
            else:
                gathered.notices.append(f"{card.id} is left out: the sync has not brought it yet.")
    return Lineup(gathered.song, tuple(gathered.tracks()), tuple(gathered.notices))


class _Gathering:
    def __init__(self, album: Album, song: PoolSong) -> None:
        self._album, self.song = album, song
        self.notices: list[str] = []
        self._added: dict[str, tuple[MixTrack, Delivered, str]] = {}
        """By card, each with what it replaces."""

    def add(self, card: PromptCard, take: Delivered, files: Sequence[Path | Performance]) -> None:
        delivery, name = take.delivery, str(card.id)
        replaces, is_mix = replaced_by(card, delivery), delivery.holds is not None
        sounds: list[Sound] = []
        for given in files:
            try:
                if isinstance(given, Path) and given.suffix not in MIDI_SUFFIXES:
                    sounds.append(Recording(given))
                    continue
                file = read_midi(given).performance if isinstance(given, Path) else given
                if replaces == DEMO and self._midi.is_altered_track(file):
                    replaces = ""
                sounds.append(self._midi.part(file, name, is_mix or replaces == DEMO, delivery))
            except CompanionError:
                self.notices.append(f"A file of {name} is left out: it has no sound to read.")
        if sounds:
            kept = tuple(sound_kept_from(self._album, card, take))
            track = MixTrack(name, tuple(sounds), delivery.start, delivery.level, is_mix, kept)
            self._added[name] = track, take, replaces

    def tracks(self) -> list[MixTrack]:
        gone, wholes = set(), {DEMO}
        for name, (track, take, replaces) in self._added.items():
            rival = self._added.get(replaces)
            if not (rival and rival[2] == name and rival[1].serial > take.serial):
                gone.add(replaces)
            if track.is_whole_song:
                gone |= {DEMO, *self._held(take)}
            if track.is_whole_song or replaces in wholes:
                wholes.add(name)
        added = [replace(t, is_whole_song=t.name in wholes) for t, _, _ in self._added.values()]
        found = ([] if DEMO in gone else self._demo()) + [t for t in added if t.name not in gone]
        if len(names := [track.name for track in found if track.is_whole_song]) > 1:
            self.notices.append(f"{listed(names)} each hold the demo, and play together.")
        return found

    def _held(self, mix: Delivered) -> list[str]:
        """A track that has been delivered anew since the mix is not in it."""
        held = (name for name in map(str, mix.delivery.holds or ()) if name in self._added)
        return [name for name in held if self._added[name][1].serial < mix.serial]

    def _demo(self) -> list[MixTrack]:
        """A recording before MIDI, since it is what the band knows the song by."""
        paths = self._album.demos(self.song)
        troubles = (
            [] if paths or not self.song.files else ["Its file is missing, or has yet to sync."]
        )
        for path in sorted(paths, key=lambda path: path.suffix.lower() in MIDI_SUFFIXES):
            try:
                if path.suffix.lower() not in MIDI_SUFFIXES:
                    return [MixTrack(DEMO, (Recording(path),), is_whole_song=True)]
                demo = self._midi.unaltered(read_midi(path).performance)
                return [MixTrack(DEMO, (demo,), is_whole_song=True)]
            except CompanionError as error:
                troubles.append(str(error).replace(str(path), "Its file"))
        self.notices += [f"The demo is left out. {trouble}" for trouble in troubles[:1]]
        return []

    @cached_property
    def _midi(self) -> MidiTracks:

        return MidiTracks(self._album.midi_demo(self.song))
