"""Song options as edits to a written song. Flags, the app and the stand all come here."""

from dataclasses import replace
from typing import Any

from companion.songs.options import OPTIONS, SongFlags
from generators.compose import defaults
from generators.compose.brief import Brief, SongBrief
from generators.compose.hook import white_key
from generators.compose.options import PART_NAMES
from generators.music.decibels import OFF
from generators.music.errors import CompanionError
from generators.music.form import without_number
from generators.music.song import Song, SongSection
from generators.music.typed_text import printable
from generators.songwriting.composing import CHOICES, completed, retaken
from generators.songwriting.forms import with_form
from generators.songwriting.layout import form_of, options_of
from generators.songwriting.length import to_length
from generators.songwriting.pieces import own_form
from generators.songwriting.revising import in_key, in_meter
from generators.songwriting.voice import with_voice
from generators.styles.reader import load_style

_PLAIN = ("style", "tempo", "straight", "humanize", "capo", "staff_pitches")
"""Each of these changes only itself."""
_UNSET: dict[str, Any] = {
    "straight": False,
    "humanize": False,
    "capo": None,
    "length": None,
    "sounds": {},
    "mix": {},
}


def with_flags(song: Song, brief: Brief, flags: SongFlags) -> Song:
    """Make the edits that the flags ask for. Only a take, or other pitches, composes anew."""
    asked = flags.chosen
    if not asked:
        return song
    if flags.style:
        load_style(flags.style)  # one that cannot be played is refused now
    has_other_pitches = flags.staff_pitches not in (None, song.staff_pitches)
    is_retaken = flags.take or has_other_pitches
    is_retimed = flags.tempo not in (None, song.tempo) or flags.meter not in (None, song.meter)
    voice = flags.voice or song.voice
    has_new_voice, old_length = voice != song.voice, song.length
    song = replace(
        song,
        **{name: asked[name] for name in _PLAIN if name in asked},
        sounds={**song.sounds, **flags.sounds},
        mix={**song.mix, **flags.mix},
        chosen=song.chosen.union(asked.keys() & set(CHOICES)),
        length=flags.length or (None if is_retimed else song.length),
    )
    if flags.key:
        song = replace(in_key(song, flags.key), key_before_voice=None)
    elif has_other_pitches and isinstance(brief, SongBrief):
        song = _in_the_games_key(song, brief)
    if flags.meter:
        song = in_meter(song, flags.meter)
    if flags.form:
        song = with_form(song, flags.form)
    if is_retaken or flags.takes:
        song = retaken(song, brief, (flags.take or song.take) if is_retaken else None, flags.takes)
    song = completed(song, brief)
    if flags.length and not flags.form:
        song = completed(to_length(replace(song, length=old_length), flags.length), brief)
    return with_voice(song, voice, keeps_key=bool(flags.key)) if has_new_voice else song


def _in_the_games_key(song: Song, brief: SongBrief) -> Song:
    """The staff's lines are E G B D F only with no signature, so the game's own key follows them.

    A key stays if the writer chose it, or has something of their own in it.
    """
    if "key" in song.chosen or song.voice or any(map(song.is_writers, song.sections)):
        return song
    mode = song.key.mode
    return in_key(song, white_key(mode) if song.staff_pitches else defaults.key(brief, mode))


def set_option(song: Song, brief: Brief, name: str, value: str | None) -> Song:
    """Set the title, the author or a song option, typed as its flag is. None removes it."""
    text = printable(value or "")
    if name == "title":
        return replace(song, title=text)
    if name == "author":
        return replace(song, author=text)
    option = next((option for option in OPTIONS if option.name == name), None)
    if option is None:
        raise CompanionError(f"There is no song option '{name}'.")
    if text:
        return with_flags(song, brief, SongFlags(**option.read(text)))
    if name == "voice":
        return with_voice(song, None)
    if name == "pitches":
        return with_flags(song, brief, SongFlags(staff_pitches=False))
    if name in _UNSET:
        return replace(song, **{name: _UNSET[name]})
    return replace(song, chosen=song.chosen - {name})  # it stays, until a take decides anew


def forget_part(song: Song, name: str) -> Song:
    """Drop the sound and the levels that were set for a part, in the song and in its sections."""

    def forgotten(section: SongSection) -> SongSection:
        mix = tuple(level for level in section.directions.mix or () if level[0] != name)
        return replace(section, directions=replace(section.directions, mix=mix or None))

    sounds = {part: sound for part, sound in song.sounds.items() if part != name}
    mix = {part: level for part, level in song.mix.items() if part != name}
    return replace(song.changed(forgotten), sounds=sounds, mix=mix)


def unmuted(song: Song) -> Song:
    """Bring back every part that is muted in the whole song."""
    return replace(song, mix={part: level for part, level in song.mix.items() if level != OFF})


def another_take(song: Song, brief: Brief, name: str | None = None, step: int = 1) -> Song:
    """Go to the next take of the song, or of a kind of section, one section or a part.

    With a `step` of 0, this take is composed again in the style, key and meter now in force.
    """
    number = max(1, take_of(song, name) + step)
    flags = SongFlags(takes={name: number}) if name else SongFlags(take=number)
    return with_flags(song, brief, flags)


def take_of(song: Song, name: str | None) -> int:
    """Give the number of the take of the song, "verse", "verse-2" or a part."""
    if name is None:
        return song.take
    usual = 1 if name in PART_NAMES else song.takes.get(without_number(name), song.take)
    return song.takes.get(name, usual)


def option_texts(song: Song) -> dict[str, str | None]:
    """Write each song option as its header has it. One that is not set is None."""
    options = replace(options_of(song), form=own_form(song) if song.players else form_of(song))
    return {option.name: option.write(options) or None for option in OPTIONS}
