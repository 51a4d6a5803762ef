"""From a record to its Song. What the record leaves open is composed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from companion.songs import upgrading
from companion.songs.headers import read_headers, under_flags
from companion.songs.marks import Marks, read_marks
from companion.songs.notices import take_notices
from companion.songs.options import NO_FLAGS, SongFlags
from companion.songs.remedies import Remedy, SongNotice, key_remedy
from companion.songs.settings import with_flags
from companion.songs.track_lines import read_tracks
from companion.songs.words import fitting_notices
from companion.storage.records import Record
from generators.analysis.key.typed import key_of
from generators.compose.brief import Brief, SongBrief, TableBrief
from generators.compose.options import SongOptions
from generators.music.chart import chart_text, transposed
from generators.music.errors import CompanionError
from generators.music.form import without_number
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.song import Song, SongSection, interval
from generators.music.typed_melody import melody_lines
from generators.songwriting.composing import completed, drafted
from generators.songwriting.fitting.sections import fit_words
from generators.songwriting.layout import name_for
from generators.songwriting.modes import chord_in_mode, directions_in_mode, note_in_mode
from generators.songwriting.revising import melody_in_meter, riff_in_meter, with_hook
from generators.songwriting.voice import with_voice
from generators.styles.reader import load_style


class Loaded(NamedTuple):
    song: Song
    notices: tuple[str, ...]
    """How anything ambiguous was read, and what became of it under the flags."""


def load_song(record: Record, brief: Brief, flags: SongFlags = NO_FLAGS) -> Loaded:
    """Read a record's song. Flags edit a written song, and direct the composing of any other."""
    marks, tracks = read_marks(record), read_tracks(record)

    def usual_meter(stored: SongOptions) -> Meter:
        if isinstance(brief, TableBrief):
            return drafted(brief, SongOptions()).meter
        style = flags.style or stored.style
        return flags.meter or (load_style(style).meter if style else Meter())

    options, notices = read_headers(record, marks or Marks(), flags.key, usual_meter)
    is_format_1 = upgrading.was_kept_in_format_1(record)
    if is_format_1:
        options = upgrading.with_form_of_format_1(options)
    if marks and flags.style:  # so that a flag can replace a style file that is gone
        options = replace(options, style=flags.style)
    with _naming_the_line(record, brief, options):
        if not (marks or is_format_1 or _is_fully_typed(options)):
            song = _compose_unwritten(brief, options, flags, notices)
            return _with_words_fitted(replace(song, tracks=tracks), flags, notices)
        written = _read_written(record, brief, options, marks or Marks(), notices)
    written = replace(written, tracks=tracks)
    notices += _overruled_notices(written, options)
    song = with_flags(written, brief, flags)
    notices += _voice_notices(written, song)
    return _with_words_fitted(song, flags, [*notices, *take_notices(song, flags)])


def _with_words_fitted(song: Song, flags: SongFlags, notices: list[str]) -> Loaded:
    """Fit the tune to the words if a flag asks for that. It comes after all other flags."""
    if not (flags.fit_words or flags.fit_my_notes):
        return Loaded(song, tuple(notices))
    fitted = fit_words(song, my_notes=flags.fit_my_notes)
    return Loaded(fitted, (*notices, *fitting_notices(song, fitted)))


def _is_fully_typed(options: SongOptions) -> bool:
    """Whether the writer has typed or imported all of a song."""
    given = (options.chords, options.melodies)
    has_lines = all(name_for(lines, entry) for entry in options.form for lines in given)
    return bool(options.form and options.key and options.style and options.tempo and has_lines)


def _compose_unwritten(
    brief: Brief, stored: SongOptions, flags: SongFlags, notices: list[str]
) -> Song:
    """Compose a song that is not written yet, around any typed lines, as the flags ask."""
    options = under_flags(stored, flags)
    if stored.meter and options.meter and options.meter != stored.meter:
        options = _in_meter(options, stored.meter, options.meter)
    if stored.key and options.key:
        options = _in_key(options, stored.key, options.key)
    elif options.key and (own := key_of([*options.chords.values()], [*options.melodies.values()])):
        notices.append(
            "The record does not say which key its chords and notes are in, so they are played "
            f"as typed. With a line such as 'key: {own}' they follow ‹key›."
        )
    song = completed(drafted(brief, options), brief)
    has_new_voice = flags.voice not in (None, stored.voice)
    keeps_key = bool(flags.key or (stored.key and not has_new_voice))
    voiced = with_voice(song, options.voice, keeps_key)
    notices += _voice_notices(song, voiced)
    return voiced


def _read_written(
    record: Record, brief: Brief, options: SongOptions, marks: Marks, notices: list[str]
) -> Song:
    """Read a written song. It follows what has changed since in the key, voice and hook."""
    is_key_edited = marks.key not in (None, options.key)
    if marks.key and is_key_edited:
        options = _following_the_key_line(options, marks.key, marks.home_key, notices)
    if isinstance(brief, SongBrief) and marks.hook not in (None, brief.hook):
        options = _following_the_hook(options, marks, brief, notices)
    song = drafted(brief, options)
    has_home = marks.home_key and marks.home_key.mode is song.key.mode
    song = replace(
        song,
        seed=marks.seed or song.seed,
        home_key=marks.home_key if has_home else song.home_key,
        voice=marks.voice,
        key_before_voice=None if is_key_edited else marks.key_before_voice,
    )
    octaves = (
        upgrading.apparent_octaves(song) if marks.voice_octaves is None else marks.voice_octaves
    )
    song = replace(song, voice_octaves=octaves)
    if record.format < 3 and options.voice == marks.voice and not (is_key_edited or song.players):
        song = upgrading.as_sung_in_format_2(song)
    song = completed(song, brief)
    if options.voice == marks.voice:
        return song
    is_key_named = is_key_edited or ("key" in song.chosen and not song.key_before_voice)
    voiced = with_voice(song, options.voice, keeps_key=is_key_named)
    notices += _voice_notices(song, voiced)
    return voiced


def _following_the_key_line(
    options: SongOptions, was: Key, home: Key | None, notices: list[str]
) -> SongOptions:
    """Composed lines move to the key that the line now names. Typed ones are read as in it."""
    typed = _typed_alone(options)
    key = options.key or key_of([*typed.chords.values()], [*typed.melodies.values()]) or was
    composed = {**options.composed, "key": 0} if not options.key else options.composed
    if key.mode is not was.mode:
        if not options.key:
            return replace(options, key=was, composed=composed)
        stays = f"The song was written in {was}, and its notes stay as they are."
        notices.append(
            SongNotice(
                f"{stays} To move them into {key}, put the key line back and ask for that ‹key›.",
                f"{stays} Only the name of its key was changed, outside the app, to {key}.",
                key_remedy("That is fine", key),
            )
        )
        return options
    semitones = interval(home or was, key)[0] - interval(home or was, was)[0]
    moved = _transposed(options, semitones, key.tonic.fifths - was.tonic.fifths)
    return replace(
        options,
        key=key,
        chords={**moved.chords, **typed.chords},
        melodies={**moved.melodies, **typed.melodies},
        composed=composed,
    )


def _following_the_hook(
    options: SongOptions, marks: Marks, brief: SongBrief, notices: list[str]
) -> SongOptions:
    old, new = marks.hook or (), brief.hook
    if len(old) != len(new) or not options.key:
        notices.append("The hook has other notes than when the song was kept, so it is set anew.")
        typed = _typed_alone(options)
        worded = {without_number(name) for name in options.lyrics}
        sung = {n: m for n, m in options.melodies.items() if without_number(n) in worded}
        stays = "form" not in options.composed or sung
        return replace(
            typed, melodies={**typed.melodies, **sung}, form=options.form if stays else ()
        )
    key, meter = options.key, options.meter or Meter()
    steps_a_line = 2 if options.staff_pitches else 1  # on the staff, lines are a third apart
    melodies = {
        name: with_hook(melody, old, new, key, meter, steps_a_line)
        for name, melody in options.melodies.items()
    }
    if any(was.value.value < now.value.value for was, now in zip(old, new, strict=True)):
        notices.append(
            SongNotice(
                "A longer hook note grows only as far as the next note. "
                "To have the hook's rhythm set anew, ask for another take.",
                remedy=Remedy("Another take", "another_take", {}),
            )
        )
    return replace(options, melodies=melodies)


def _typed_alone(options: SongOptions) -> SongOptions:
    """Leave out the chords and the bars of melody that were composed."""
    meter = options.meter or Meter()
    chords = {n: c for n, c in options.chords.items() if f"{n}-chords" not in options.composed}
    melodies = {}
    for name, melody in options.melodies.items():
        if f"{name}-melody" not in options.composed:
            melodies[name] = melody
        elif options.typed_bars(name):
            melodies[name] = melody.cut(options.typed_bars(name), meter)
    return replace(options, chords=chords, melodies=melodies)


def _transposed(options: SongOptions, semitones: int, fifths: int) -> SongOptions:
    return replace(
        options,
        chords={name: transposed(chart, fifths) for name, chart in options.chords.items()},
        melodies={n: tune.transposed(semitones, fifths) for n, tune in options.melodies.items()},
        directions={n: d.transposed(semitones, fifths) for n, d in options.directions.items()},
    )


def _in_key(options: SongOptions, old: Key, new: Key) -> SongOptions:
    """Carry the typed lines of an unwritten song to the key that it is to be composed in."""
    options = _transposed(options, *interval(old, new))
    if new.mode is old.mode:
        return options
    old = Key(new.tonic, old.mode)
    chords = {
        name: tuple(tuple(c and chord_in_mode(c, old, new.mode) for c in bar) for bar in chart)
        for name, chart in options.chords.items()
    }
    melodies = {
        name: melody.changed(lambda note: note_in_mode(note, old, new.mode))
        for name, melody in options.melodies.items()
    }
    directions = {n: directions_in_mode(d, old, new.mode) for n, d in options.directions.items()}
    return replace(options, chords=chords, melodies=melodies, directions=directions)


def _in_meter(options: SongOptions, old: Meter, new: Meter) -> SongOptions:
    """Carry the typed lines of an unwritten song to the meter that it is to be composed in."""
    melodies = {
        name: melody if options.meters_of(name) else melody_in_meter(melody, old, new)
        for name, melody in options.melodies.items()
    }
    directions = {n: riff_in_meter(asked, old, new) for n, asked in options.directions.items()}
    return replace(options, melodies=melodies, directions=directions)


def _voice_notices(before: Song, after: Song) -> Iterator[str]:
    """Tell of chords or notes that the writer typed in one key and will hear in another."""
    has_typed = any(s.own.typed_chords or s.own.typed_bars for s in after.sections)
    if has_typed and after.key_before_voice and before.key != after.key:
        moves = f"The song moves from {before.key} to {after.key} to fit the voice"
        yield SongNotice(
            f"{moves}, and what you typed moves with it. To stay, name the key too.",
            f"{moves}.",
            key_remedy(f"Stay in {before.key}", before.key),
        )


def _overruled_notices(song: Song, options: SongOptions) -> Iterator[str]:
    """Tell of a line typed for every verse, which a composed line for one verse overrules."""
    for thing, given in {"chords": options.chords, "melody": options.melodies}.items():
        for section in {section.id: section for section in song.sections}.values():
            shared, own = f"{section.kind_name}-{thing}", f"{section.id}-{thing}"
            is_typed = section.kind_name in given and shared not in options.composed
            if is_typed and options.composed.get(own) == 0:
                yield SongNotice(
                    f"{own} was kept apart from {shared}. Delete it to hear yours there too.",
                    f"{section.name} lacks the {thing} that you gave every {section.kind_name}.",
                    _sharing_remedy(section, thing, options, song.meter),
                )


def _sharing_remedy(section: SongSection, thing: str, options: SongOptions, meter: Meter) -> Remedy:
    """Make the remedy that gives a section what was typed for all of its kind."""
    if thing == "chords":
        typed = {"chart": chart_text(options.chords[section.kind_name])}
    else:
        typed = {"melody": "\n".join(melody_lines(options.melodies[section.kind_name], meter))}
    return Remedy("Use yours", "set_typed", {"section": section.id, **typed})


@contextmanager
def _naming_the_line(record: Record, brief: Brief, asked: SongOptions) -> Iterator[None]:
    """If the composer refuses something that the record has `asked` for, say which line that is."""
    try:
        yield
    except CompanionError as error:
        bare = replace(asked, form=(), chords={}, melodies={}, meters={})
        suspects = {
            "": SongOptions(),
            "style": SongOptions(style=asked.style),
            "meter": SongOptions(style=asked.style, meter=asked.meter),
            "pitches": SongOptions(staff_pitches=asked.staff_pitches),
            "take": SongOptions(takes=asked.takes),
            "form": replace(bare, form=asked.form),
            **{f"{n}-chords": replace(bare, chords={n: c}) for n, c in asked.chords.items()},
            **{f"{n}-melody": replace(bare, melodies={n: m}) for n, m in asked.melodies.items()},
        }
        name = next((n for n, alone in suspects.items() if _fails_alike(brief, alone, error)), "")
        if not record.header(name):
            raise
        with record.reading_header(name):
            raise


def _fails_alike(brief: Brief, options: SongOptions, like: Exception) -> bool:
    try:
        completed(drafted(brief, options), brief)
    except CompanionError as error:
        return str(error) == str(like)
    return False
