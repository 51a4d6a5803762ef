"""What a teacher says: what went well, and the one thing to work on.

Each remark is a function that speaks only where the take bears it out. They are listed at the end
of this file, with what matters most first.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import mean
from typing import NamedTuple

from generators.harmony.fit import rubs
from generators.music.hook_track import intervals
from generators.review.figures import Measured, is_chord_tone, is_stray, lag, share, tightness
from generators.review.solo import NoteFit, SoloNote, bars_of

_FEW_NOTES = 8
_STRETCH = 4
"""Bars: as much as can be listened to for one thing."""
_LOST = 0.15
"""With this share of strays, a player is not hearing the key."""
_OFF_THE_BEAT_MS = 35
_TIGHT, _LOOSE = 0.9, 0.72
_BREATHLESS_BARS = 8
_MOST_PRAISE = 3

_Notes = Sequence[SoloNote]


class Said(NamedTuple):
    text: str
    notes: _Notes
    """Where it can be heard."""


def praise(take: Measured) -> list[Said]:
    """Say up to three things that went well. There is always one."""
    said = [each for remark in _PRAISE if (each := remark(take))]
    return said[:_MOST_PRAISE] or [_effort(take)]


def next_step(take: Measured) -> Said:
    """Say the one thing that would help most."""
    return next(filter(None, (remark(take) for remark in _FAULTS)), None) or _challenge(take)


def _stretches(notes: _Notes) -> Iterator[_Notes]:
    """Give the notes of every four bars that start with a bar in which something was played."""
    bars = [list(own) for _, own in groupby(notes, key=lambda note: note.bar)]
    for index, bar in enumerate(bars):
        near = bars[index : index + _STRETCH]
        yield [note for own in near for note in own if note.bar < bar[0].bar + _STRETCH]


def _with_most(notes: _Notes, test: Callable[[SoloNote], float]) -> _Notes:
    return max(_stretches(notes), key=lambda stretch: sum(map(test, stretch)))


def _is_tuneful(take: Measured) -> bool:
    """Tell whether there is enough of a tune, in the key, for its details to have been meant."""
    solo = take.solo
    return len(solo.tune) >= _FEW_NOTES and not _is_lost(take) and len(_pitches(solo.notes)) > 2


def _is_lost(take: Measured) -> bool:
    return share(take.solo.notes, is_stray) >= _LOST


def _pitches(notes: _Notes) -> set[int]:
    return {note.pitch for note in notes}


def _rhythm(notes: _Notes) -> tuple[int, ...]:
    return intervals([note.timing.place for note in notes])


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


# What went well


def _quoted(take: Measured) -> Said | None:
    if not take.quotes or (_is_lost(take) and not any(quote.is_whole for quote in take.quotes)):
        return None
    best = max(
        take.quotes, key=lambda q: (q.is_moved + (_speed_words(q.speed) != ""), len(q.notes))
    )
    what = "the hook" if any(quote.is_whole for quote in take.quotes) else "the hook's opening"
    text = f"You brought in {what} {_times(len(take.quotes))}"
    ways = ["from a new note" if best.is_moved else "", _speed_words(best.speed)]
    if not any(ways):
        return Said(f"{text}, which gives a listener something to hold on to.", best.notes)
    how = " and ".join(filter(None, ways))
    return Said(f"{text}, and here you made it your own by playing it {how}.", best.notes)


def _speed_words(speed: float | None) -> str:
    if speed is None:
        return "in a new rhythm"
    if speed > 1.3:
        return "faster"
    return "slower" if speed < 0.77 else ""


def _followed_the_chords(take: Measured) -> Said | None:
    weighty = [note for note in take.solo.tune if note.stands_out]
    if not _is_tuneful(take) or len(weighty) < 4 or share(weighty, is_chord_tone) < 0.75:
        return None

    def changes_met(notes: _Notes) -> int:
        return sum(a.chord != b.chord and is_chord_tone(b) for a, b in pairwise(notes))

    best = max(_stretches(weighty), key=lambda s: (share(s, is_chord_tone), changes_met(s), len(s)))
    if not changes_met(weighty):
        return Said("Your strong notes sat right on the chord, so the line sounded at home.", best)
    return Said(
        "You landed on notes of the chords, so the changes could be heard in your line.", best
    )


def _coloured(take: Measured) -> Said | None:
    tune = take.solo.tune
    counts = Counter(note.fit for note in tune)
    fit = NoteFit.BLUE if counts[NoteFit.BLUE] >= counts[NoteFit.PASSING] else NoteFit.PASSING
    if not _is_tuneful(take) or counts[fit] < max(2, 2 * counts[NoteFit.OUTSIDE]):
        return None
    best = _with_most(tune, lambda note: note.fit is fit)
    example = next(note for note in best if note.fit is fit)
    if fit is NoteFit.BLUE:
        return Said(f"Blue notes such as your {example.name} gave the line some grit.", best)
    return Said("You slipped through notes outside the scale, and came home each time.", best)


def _echoed(take: Measured) -> Said | None:
    quoted = {note.start for quote in take.quotes for note in quote.notes}
    for first, second in pairwise(take.solo.phrases if _is_tuneful(take) else ()):
        rhythm = _rhythm(first)
        is_an_idea = 3 <= len(rhythm) <= 12 and max(rhythm) > 1.4 * min(rhythm)
        is_varied = [note.pitch for note in first] != [note.pitch for note in second]
        if is_an_idea and rhythm == _rhythm(second) and is_varied and first[0].start not in quoted:
            text = "You played an idea, and answered it with new notes in the same rhythm."
            return Said(f"{text} That is how a solo tells a story.", [*first, *second])
    return None


def _built(take: Measured) -> Said | None:
    full = [s for s in _stretches(take.solo.tune) if len(s) >= 4] if _is_tuneful(take) else []
    forces = [mean(note.velocity for note in stretch) for stretch in full]
    if not forces or max(forces) - min(forces) < 25:
        return None
    loudest, softest = forces.index(max(forces)), forces.index(min(forces))
    if softest < loudest:
        return Said("You held something back, and then built to a real peak.", full[loudest])
    return Said("You dared to come right down, which makes people listen.", full[softest])


def _breathed(take: Measured) -> Said | None:
    phrases = [phrase for phrase in take.solo.phrases if len(phrase) >= 3]
    if len(phrases) < 3 or len(phrases) < len(take.solo.phrases) / 2 or _breathless(take):
        return None
    first, second = min(pairwise(phrases), key=lambda pair: pair[1][-1].bar - pair[0][0].bar)
    return Said("You played in phrases, and let each one breathe.", [*first, *second])


def _kept_time(take: Measured) -> Said | None:
    tune = take.solo.tune
    if len(tune) < _FEW_NOTES or tightness(tune) < _TIGHT or abs(take.late_ms) >= _OFF_THE_BEAT_MS:
        return None
    best = _with_most(tune, lambda note: 1 if abs(note.timing.late) < 0.025 else -2)
    return Said("Your time was steady, and you sat right in with the band.", best)


def _stayed_in_key(take: Measured) -> Said | None:
    tune = take.solo.tune
    if not _is_tuneful(take) or take.in_scale < 0.97 or _followed_the_chords(take):
        return None
    return Said("You were at home in the scale from start to finish.", _with_most(tune, bool))


def _effort(take: Measured) -> Said:
    """Find something true to say, where no other praise is."""
    tune = take.solo.tune
    if len(tune) < _FEW_NOTES:
        fitting = [note for note in tune if note.chord and is_chord_tone(note)]
        if not fitting:
            return Said("You joined in, and that is the hardest step.", tune[:1])
        note = fitting[0]
        return Said(f"You joined in, and your {note.name} fitted the {note.chord} chord.", [note])
    best = _with_most(tune, lambda note: 1 if note.is_in_scale else -2)
    if share(best, lambda note: note.is_in_scale) >= 0.85:
        return Said("You kept going, and here your notes agreed with the band's.", best)
    return Said("You kept going, and were not afraid to try things.", best)


# What to work on


def _too_little(take: Measured) -> Said | None:
    tune = take.solo.tune
    if len(tune) >= _FEW_NOTES:
        return None
    start = "the hook's first three notes" if take.has_hook else "three notes of the scale"
    text = f"Play a little more. Take {start}, rest for a bar, and play them again."
    return Said(text, next(_stretches(tune)))


def _out_of_key(take: Measured) -> Said | None:
    """The advice is five notes, since those are easier to keep to than seven."""
    notes = take.solo.notes
    worst = _with_most(notes, is_stray)
    strays = [note for note in worst if is_stray(note)]
    if not (_is_lost(take) or (len(strays) >= 5 and share(worst, is_stray) >= 0.3)):
        return None
    key = Counter(note.key for note in strays).most_common(1)[0][0]
    five = " ".join(map(str, key.pentatonic))
    if key != notes[0].key and share([n for n in notes if n.key != key], is_stray) < _LOST:
        return Said(f"Follow the change of key. Here the band is in {key}, so use {five}.", worst)
    found = "Many notes" if _is_lost(take) else "In one place, your notes"
    text = f"Find the key. {found} pulled away from {key}, so keep to {five} for one take"
    return Said(f"{text}, and then add the others by ear.", worst)


def _unsteady(take: Measured) -> Said | None:
    tune = take.solo.tune
    if tightness(tune) >= _LOOSE:
        return None
    usual = lag(tune)
    worst = _with_most(tune, lambda note: abs(note.timing.late - usual))
    text = "Settle into the beat. Slow the band down, tap your foot, and play one note to each tap."
    return Said(text, worst)


def _off_the_beat(take: Measured) -> Said | None:
    if abs(take.late_ms) < _OFF_THE_BEAT_MS:
        return None
    worst = _with_most(take.solo.tune, lambda note: note.timing.late * take.late_ms)
    if take.late_ms < 0:
        text = "Wait for the beat. You tended to get there before the band"
        return Said(f"{text}, so relax, and let each beat come to you.", worst)
    text = "Lean into the beat. You tended to arrive just after the band"
    return Said(f"{text}, so try fewer notes, and aim each at the front of the beat.", worst)


def _breathless(take: Measured) -> Said | None:
    longest = max(take.solo.phrases, key=lambda phrase: len(bars_of(phrase)))
    bars = len(bars_of(longest))
    if bars <= _BREATHLESS_BARS or len(longest) < 3 * bars:
        return None
    text = f"Leave some space. You played for {bars} bars without a breath"
    start = [note for note in longest if note.bar < longest[0].bar + _BREATHLESS_BARS]
    return Said(f"{text}, so try two bars of playing and then one of listening.", start)


def _only_chords(take: Measured) -> Said | None:
    together = Counter(note.timing for note in take.solo.notes)
    if share(take.solo.tune, lambda note: together[note.timing] > 2) < 0.9:
        return None
    text = "Step out in front. You played chords, and the band has those covered"
    return Said(f"{text}, so try a tune of single notes on top.", _first_bars(take))


def _narrow(take: Measured) -> Said | None:
    tune = take.solo.tune
    pitches = _pitches(tune)
    if max(pitches) - min(pitches) > 4 or len(take.quotes) > 1:
        return None
    where = f"on {tune[0].name}" if len(pitches) == 1 else "within a few notes"
    text = f"Go exploring. You stayed {where}, so keep your rhythm"
    return Said(f"{text} and take it a step or two further each time.", _with_most(tune, bool))


def _unresolved(take: Measured) -> Said | None:
    """Only a note that grates and stays is meant. A sixth or a suspension may be leaned on."""
    tune = take.solo.tune

    def hangs(note: SoloNote, following: SoloNote | None) -> bool:
        if not (note.chord and note.stands_out) or note.beats < 0.8:
            return False
        grates = is_stray(note) or (note.fit is NoteFit.SCALE and rubs(note.chord, note.pitch))
        is_near = following is not None and abs(following.pitch - note.pitch) < 3
        steps_home = following is not None and is_near and is_chord_tone(following)
        return grates and (note.beats >= 2.5 or not steps_home)

    hanging = [n for n, after in zip(tune, [*tune[1:], None], strict=True) if hangs(n, after)]
    if len(hanging) < max(2, 0.25 * sum(note.stands_out for note in tune)):
        return None
    note = max(hanging, key=lambda note: note.beats)
    assert note.chord
    home = min(note.chord.tones, key=lambda tone: abs((tone.pitch_class - note.pitch + 6) % 12 - 6))
    verb = "rested" if note.is_long else "leaned"
    text = (
        f"Aim for the chord. You {verb} on {note.name} over {note.chord}, where {home} is close by"
    )
    return Said(
        f"{text} and sounds settled. Try ending each phrase on a note of the chord.", [note]
    )


def _one_rhythm(take: Measured) -> Said | None:
    tune = take.solo.tune
    # Swung eighths differ in length, but any two of them make a beat.
    pairs = [sum(two) for phrase in take.solo.phrases for two in pairwise(_rhythm(phrase))]
    paces = Counter(round(8 * ticks / take.solo.performance.resolution) for ticks in pairs)
    if len(pairs) < 16 or max(paces.values()) < 0.9 * len(pairs):
        return None
    text = "Vary the rhythm. Nearly all your notes came at one pace"
    return Said(
        f"{text}, so hold one for a whole bar, then hurry the next few.", _with_most(tune, bool)
    )


def _no_hook(take: Measured) -> Said | None:
    if take.quotes or not take.has_hook:
        return None
    text = "Bring in the hook. Start a phrase like this one with the hook's first four notes"
    return Said(f"{text}, and see where they lead you.", _first_bars(take))


def _only_the_hook(take: Measured) -> Said | None:
    plain = [q for q in take.quotes if not q.is_moved and not _speed_words(q.speed)]
    if not plain or len(plain) < len(take.quotes):
        return None
    text = "Play with the hook. You know it now, so start it on another note"
    return Said(f"{text}, or give it a new ending.", plain[-1].notes)


def _one_volume(take: Measured) -> Said | None:
    """Keys that do not feel the touch give one velocity, which is nobody's fault."""
    tune = take.solo.tune
    forces = [mean(note.velocity for note in stretch) for stretch in _stretches(tune)]
    if len({n.velocity for n in tune}) < 3 or len(forces) < 12 or max(forces) - min(forces) > 10:
        return None
    text = "Shape the whole solo. You played at one volume"
    return Said(
        f"{text}, so begin at a whisper, and save your strength for the end.", _first_bars(take)
    )


def _challenge(take: Measured) -> Said:
    """Give a player who has nothing to mend something new to try."""
    openings = [phrase[0] for phrase in take.solo.phrases]
    if take.chord_tones < 0.5:
        text = "Follow the changes. Each time the chord moves, meet it with one of its own notes."
        worst = _with_most(take.solo.tune, lambda n: n.stands_out and not is_chord_tone(n))
        return Said(text, worst)
    if share(openings, lambda note: note.is_strong) > 0.7:
        text = "Surprise us. Most phrases began on a strong beat, so start just after one."
    elif take.in_scale == 1:
        text = "Take a risk. Slide into a note of the chord from the half step below it."
    else:
        text = "Stretch one idea. Take this phrase, and make a whole solo out of nothing else."
    return Said(text, _first_bars(take))


def _first_bars(take: Measured) -> _Notes:
    """Give the start of the first phrase that is more than a note or two."""
    phrase = next((each for each in take.solo.phrases if len(each) > 2), take.solo.tune)
    return next(_stretches(phrase))


_PRAISE = (
    _quoted,
    _followed_the_chords,
    _echoed,
    _coloured,
    _built,
    _breathed,
    _kept_time,
    _stayed_in_key,
)
_FAULTS = (
    _too_little,
    _out_of_key,
    _unsteady,
    _off_the_beat,
    _only_chords,
    _narrow,
    _breathless,
    _unresolved,
    _one_rhythm,
    _no_hook,
    _only_the_hook,
    _one_volume,
)
