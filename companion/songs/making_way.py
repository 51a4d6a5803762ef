"""What becomes of a record's form, chords and melody when something else is asked for.

What the writer typed or edited always stays. What keeping wrote, and nobody has touched, makes way
for another arrangement, or that could never be heard. Both follow the tonic and the hook.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import product

from companion.songs.headers import under_flags
from companion.songs.marks import FORM_OF_FORMAT_1
from companion.songs.options import SongFlags
from generators.compose.brief import Brief, SongBrief
from generators.compose.options import SongOptions
from generators.music.form import KINDS, numbered
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.song import interval
from generators.songwriting.key import key_of
from generators.songwriting.revising import in_meter, with_hook
from generators.songwriting.sections import kind_of

_TAKEN_TWICE = ("verse", "chorus", "solo", "trade")
_SHORTEST_SECTION, _LONGEST_TWICE = 4, 8
_USUAL_SECONDS = 180
_STAFF_STEPS = 2
"""From one line of the staff to the next is a third."""


def carried_over(
    brief: Brief, stored: SongOptions, flags: SongFlags
) -> tuple[SongOptions, list[str]]:
    """Give a record's options under the flags, with what still holds, and notices of the rest."""
    notices: list[str] = []
    stored = _in_its_key(stored, notices)
    if isinstance(brief, SongBrief):
        stored = _with_its_hook(stored, brief, notices)
    asked = under_flags(stored, flags)
    kept = asked.kept.unmarking(*(name for name in ("key", "form") if getattr(flags, name)))
    if flags.voice and not flags.key and flags.voice != stored.voice:
        kept = kept.marking("key")  # the flag wins over the header's key
    asked = replace(asked, kept=kept)
    if anew := _arranged_anew(stored, asked):
        notices += _staying(stored, asked, anew)
        asked = _without(asked, anew)
    if not (asked.form or asked.length or asked.kept.made_way):
        asked = _in_the_form_of_format_1(asked)
    if stored.meter and asked.meter and asked.meter != stored.meter:
        old, new = stored.meter, asked.meter
        melodies = {
            name: tune if asked.meters_of(name) else in_meter(tune, old, new)
            for name, tune in asked.melodies.items()
        }
        asked = replace(asked, melodies=melodies)
    if stored.key and asked.key:
        moved = asked.transposed(*_interval(stored.key, asked.key, kept.home_key))
        asked = replace(moved, key=asked.key)
    elif asked.key and (own := key_of([*asked.chords.values()], [*asked.melodies.values()])):
        notices.append(
            "The record does not say which key its chords and notes are in, so they are played "
            f"as typed. With a line such as 'key: {own}' they follow ‹key›."
        )
    return asked, notices


def _in_the_form_of_format_1(options: SongOptions) -> SongOptions:
    """Such a song had one order of sections, which took each chart once or twice."""
    kinds = list(dict.fromkeys(FORM_OF_FORMAT_1))
    if not (options.tempo and options.meter and len(options.kept.old) == len(kinds)):
        return options
    bar = float(options.meter.quarters) * 60 / options.tempo

    def sizes(kind: str) -> list[int]:
        chart = len(options.chords[kind])
        bars = -(-_SHORTEST_SECTION // chart) * chart
        return [bars, 2 * bars] if kind in _TAKEN_TWICE and bars <= _LONGEST_TWICE else [bars]

    forms = (
        numbered((KINDS[kind], bars[kinds.index(kind)]) for kind in FORM_OF_FORMAT_1)
        for bars in product(*map(sizes, kinds))
    )
    form = min(forms, key=lambda f: abs(sum(entry.bars or 0 for entry in f) * bar - _USUAL_SECONDS))
    return replace(options, form=form, kept=options.kept.marking("form"))


def _interval(old: Key, new: Key, home: Key | None) -> tuple[int, int]:
    """By way of the home key, so that a song lies in one octave however it came to its key."""
    (down, _), (up, _) = interval(home or old, old), interval(home or old, new)
    return up - down, new.tonic.fifths - old.tonic.fifths


def _in_its_key(stored: SongOptions, notices: list[str]) -> SongOptions:
    """After an edit of the `key` line, what nobody touched follows it."""
    kept = stored.kept
    if not kept.key or kept.key == stored.key:
        return stored
    own = _without(stored, kept.headers - {"form", "key"})
    key = stored.key or key_of([*own.chords.values()], [*own.melodies.values()]) or kept.key
    if key.mode is not kept.key.mode:
        if not stored.key:
            return replace(stored, key=kept.key)
        notices.append(
            f"The song was kept in {kept.key}, and its notes stay as they are. "
            f"To have it composed in {key}, put the key line back and ask for that ‹key›."
        )
        return stored
    own = _without(own, [f"{name}-melody" for name in kept.tails])
    moved = stored.transposed(*_interval(kept.key, key, kept.home_key))
    return replace(
        stored,
        key=key,
        chords={**moved.chords, **own.chords},
        melodies={**moved.melodies, **own.melodies},
        kept=replace(kept, tails={}),
    )


def _with_its_hook(stored: SongOptions, brief: SongBrief, notices: list[str]) -> SongOptions:
    old, new = stored.kept.hook, brief.hook
    if old is None or old == new or not stored.key:
        return stored
    if len(old) != len(new):
        notices.append("The hook has other notes than when the song was kept, so it is set anew.")
        return _without(stored, _headers(stored))
    key, meter, steps = stored.key, stored.meter or Meter(), _STAFF_STEPS**stored.staff_pitches
    melodies = {
        name: with_hook(melody, old, new, key, meter, steps)
        for name, melody in stored.melodies.items()
    }
    if any(was.value.value < now.value.value for was, now in zip(old, new, strict=True)):
        notices.append(
            "A longer hook note grows only as far as the next note. "
            "To have the hook's rhythm set anew, delete the melody lines."
        )
    return replace(stored, melodies=melodies)


def _headers(options: SongOptions) -> list[str]:
    return [
        *["form"] * bool(options.form),
        *(f"{name}-chords" for name in options.chords),
        *(f"{name}-melody" for name in options.melodies),
    ]


def _arranged_anew(stored: SongOptions, asked: SongOptions) -> list[str]:
    """The headers for which the composer might now write something else."""

    def basis(options: SongOptions) -> tuple[object, ...]:
        # On the staff, the hook's notes change with the key signature.
        key = options.key and (options.key if options.staff_pitches else options.key.mode)
        return (options.style, key, options.meter, options.staff_pitches, options.take)

    def is_retaken(name: str) -> bool:
        return stored.takes.get(name) != asked.takes.get(name)

    def is_anew(header: str) -> bool:
        if header == "form":
            is_timed = asked.length and (asked.length, asked.tempo) != (stored.length, stored.tempo)
            return bool(is_timed) and "form" in asked.kept.headers
        name, _, thing = header.rpartition("-")
        return is_retaken(kind_of(name).value.lower()) or (thing == "melody" and is_retaken("lead"))

    headers = _headers(replace(asked, form=stored.form if asked.form == stored.form else ()))
    return headers if basis(stored) != basis(asked) else list(filter(is_anew, headers))


def _staying(stored: SongOptions, asked: SongOptions, anew: Collection[str]) -> list[str]:
    notices = []
    if old := [header for header in anew if header in asked.kept.old]:
        notices.append(
            f"The chords that an earlier version kept make way ({', '.join(old)}). "
            "With ‹keep› they stay in the record as comments."
        )
    own = [header for header in anew if asked.kept.is_own(header)]
    for thing, stay in {"chords": "stay", "melody": "stays"}.items():
        if lines := [header for header in own if header.endswith(thing)]:
            notices.append(
                f"Your own {thing} {stay} ({', '.join(lines)}). "
                f"Delete a line from the record to have its {thing} chosen anew."
            )
    if "form" in own and asked.take != stored.take:
        notices.append("Your own form stays. For another, delete the form line from the record.")
    new_tunes = {
        kind_of(h.removesuffix("-melody")) for h in anew if h.endswith("-melody") and h not in own
    }
    if words := [f"{name}-lyrics" for name in asked.lyrics if kind_of(name) in new_tunes]:
        notices.append(
            f"Your words ({', '.join(words)}) get a new melody. "
            "The old one stays in the record until you ‹keep› this one."
        )
    return notices


def _without(options: SongOptions, headers: Collection[str]) -> SongOptions:
    """The options less whatever in these headers is not the writer's."""
    kept, meter = options.kept, options.kept.meter or Meter()
    gone = frozenset(header for header in headers if not kept.is_own(header))
    tails = {name: bars for name, bars in kept.tails.items() if f"{name}-melody" not in headers}
    cut = {name: bars for name, bars in kept.tails.items() if name not in tails}
    melodies = {
        name: tune.cut(cut[name], meter) if name in cut else tune
        for name, tune in options.melodies.items()
        if f"{name}-melody" not in gone
    }
    return replace(
        options,
        form=() if "form" in gone else options.form,
        chords={n: chart for n, chart in options.chords.items() if f"{n}-chords" not in gone},
        melodies=melodies,
        kept=replace(kept, tails=tails, made_way=kept.made_way | gone),
    )
