"""The table itself: a verse for each player, with chords under their phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from generators.compose.maids.claims import WrittenClaim, later
from generators.compose.maids.plan import PiecePlan
from generators.harmony.free import harmonise
from generators.harmony.motion import is_home
from generators.music.chart import places_in_bar
from generators.music.chords import ChordChange, chord_at
from generators.music.meter import Meter
from generators.music.score import Note, SectionKind
from generators.music.song import Melody, SongSection

INTRO_BARS = 2
_MOST_CHORDS_A_BAR = 2


def intro(plan: PiecePlan, meter: Meter) -> SongSection:
    """The tonic chord, in the meter that comes first."""
    idea = f"Count {meter} aloud{grouping(meter)}, and come in after two bars."
    chords = (ChordChange(0, plan.home),)
    return SongSection(
        SectionKind.INTRO, 1, (meter,) * INTRO_BARS, chords, Melody(INTRO_BARS), idea=idea
    )


def verses(plan: PiecePlan) -> Iterator[SongSection]:
    """A verse for each player who has a claim."""
    table = zip(plan.brief.players, plan.claims, strict=True)
    players = [(player.name, own) for player, own in table if own]
    found = iter(_with_chords(plan, [claim for _, own in players for claim in own]))
    for number, (name, own) in enumerate(players, 1):
        yield _verse(number, [next(found) for _ in own], name)


def grouping(meter: Meter) -> str:
    return f" ({'+'.join(map(str, meter.groups))})" if meter.beats > 4 else ""


def _with_chords(plan: PiecePlan, claims: Sequence[WrittenClaim]) -> list[WrittenClaim]:
    """One search goes through all the phrases, so that each leads on to the next."""
    if not claims:
        return []
    meters, notes, _ = _end_to_end(claims)
    lines = [0, *accumulate(meter.ticks() for meter in meters)]
    places = [
        line + tick
        for line, meter in zip(lines, meters, strict=False)
        for tick in places_in_bar(min(_MOST_CHORDS_A_BAR, len(meter.groups)), meter)
    ]
    chords, take = plan.chords, plan.take(SectionKind.VERSE)
    if take > 1 and (away := [chord for chord in chords if not is_home(chord, plan.key)]):
        shunned = (plan.seed / "shunned").pick(away, take)
        chords = tuple(chord for chord in chords if chord != shunned)
    found = harmonise(notes, plan.key, chords, [*places, lines[-1]], lines)
    return [
        replace(claim, chords=claim.chords or _between(found, start, stop))
        for claim, (start, stop) in zip(claims, pairwise(_starts(claims)), strict=True)
    ]


def _between(chords: Sequence[ChordChange], start: int, stop: int) -> tuple[ChordChange, ...]:
    inner = (ChordChange(c.tick - start, c.chord) for c in chords if start < c.tick < stop)
    return (ChordChange(0, chord_at(chords, start)), *inner)


def _starts(claims: Sequence[WrittenClaim]) -> list[int]:
    return [0, *accumulate(claim.length for claim in claims)]


def _end_to_end(
    claims: Sequence[WrittenClaim],
) -> tuple[list[Meter], list[Note], list[ChordChange]]:
    """Every claim starts with its chord, so that a repeat does too."""
    placed = list(zip(_starts(claims), claims, strict=False))
    return (
        [meter for claim in claims for meter in claim.meters],
        [note for start, claim in placed for note in later(claim.notes, start)],
        [ChordChange(c.tick + start, c.chord) for start, claim in placed for c in claim.chords],
    )


def _verse(number: int, claims: Sequence[WrittenClaim], player: str) -> SongSection:
    """As it is played, with the repeats taken."""
    passes: list[WrittenClaim] = []
    repeats = []
    for claim in claims:
        if claim.repeat:
            bar = sum(len(before.meters) for before in passes)
            repeats.append(range(bar, bar + len(claim.meters)))
        passes += [claim] * (1 + claim.repeat)
    meters, notes, chords = _end_to_end(passes)
    counted = ", ".join(f"{meter}{grouping(meter)}" for meter in dict.fromkeys(meters))
    idea = f"Clap the rhythm first, counting {counted}. Then play it along, and keep the rests."
    placed = zip(_starts(passes), passes, strict=False)
    rests = (range(r.start + start, r.stop + start) for start, claim in placed for r in claim.rests)
    return SongSection(
        SectionKind.VERSE,
        number,
        tuple(meters),
        tuple(chords),
        Melody(len(meters), statements=(tuple(notes),)),
        idea=idea,
        player=player,
        repeats=tuple(repeats),
        rests=tuple(rests),
    )
