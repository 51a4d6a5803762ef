"""What the player is told for each section: a scale, an idea to try, and a prompt for words."""

from collections.abc import Sequence
from pathlib import Path

from generators.music.chords import Chord, ChordChange
from generators.music.decibels import OFF
from generators.music.directions import Directions, Feel, HarmonySide
from generators.music.meter import EIGHTH
from generators.music.pitch import Key
from generators.music.score import STRAIGHT, Advice, SectionKind, Swing
from generators.music.song import Mood, SongSection, Theme, theme_box
from generators.seeds import Seed
from generators.songwriting.lyrics import lyric_lines

_IDEAS = {
    SectionKind.INTRO: (
        "Play the hook along with the lead until it sits under your fingers.",
        "Double the hook an octave lower, and let its last note ring.",
    ),
    SectionKind.VERSE: (
        "Answer each line in its gap with the hook's first three notes.",
        "Hold one guide tone through each chord, and save the hook for the chorus.",
        "Say the hook's rhythm on the tonic alone, quietly, under the melody.",
    ),
    SectionKind.CHORUS: (
        "Sing the hook, then add a second voice a third above it in the scale.",
        "Keep the hook's rhythm, and end it on a different guide tone each time.",
        "Play the hook as written, and make up your own answer to it.",
    ),
    SectionKind.PRE_CHORUS: (
        "Play the hook's first two notes over and over, a step higher each time.",
        "Climb through the guide tones, and stop one note short of the hook.",
    ),
    SectionKind.POST_CHORUS: (
        "Loop the end of the hook as a riff, and get everyone to sing it.",
        "Play the hook an octave up, in short notes.",
    ),
    SectionKind.BREAKDOWN: (
        "Whisper the hook, or clap its rhythm, and let it grow towards the last bar.",
        "Play just the hook's long notes, and leave the rest to the drums.",
    ),
    SectionKind.SOLO: (
        "Start with the hook, then change one note each time it comes round.",
        "Move the hook's first four notes up the scale, a step for each chord.",
        "Play the hook at half speed, and fill its long notes with runs.",
    ),
    SectionKind.TRADE: (
        "Copy the rhythm that you just heard, and end with the hook's last two notes.",
        "Start each answer on the note where the lead stopped, then quote the hook.",
    ),
    SectionKind.BRIDGE: (
        "Turn the hook upside down: fall where it rises, rise where it falls.",
        "Play the hook backwards, in long notes, high above the band.",
    ),
    SectionKind.OUTRO: (
        "Drop one more note from the hook each time, and land on the tonic with the band.",
        "Echo the end of the hook more and more softly, and finish on the tonic.",
    ),
}
_PROMPTS = {
    Mood.LOVE: (
        "name one small thing that they do without knowing it",
        "say what you could not say to their face",
        "describe the room on the day that you knew",
        "tell how you met, as they would tell it",
        "plan an ordinary day ten years from now",
    ),
    Mood.GOOD_TIMES: (
        "put us in the best hour of the night: who is there, what is playing",
        "list what was in your pockets on the way home",
        "invite someone who never comes out",
        "catch the moment when the rain stopped mattering",
        "raise a toast to each person at the table",
    ),
    Mood.DEFIANCE: (
        "quote what they told you, then answer it",
        "name the door that you are walking out of",
        "make a promise that they will not like",
        "count what it cost, and say that you would pay again",
        "speak for someone who was not let in",
    ),
    Mood.LOSS: (
        "describe the thing that they left behind",
        "tell of a habit that has outlived its reason",
        "ask the question that nobody can answer now",
        "walk down a street that has changed",
        "leave the message that you never sent",
    ),
}
_ENERGY_WORDS = ("a whisper", "quiet", "steady", "full", "all in")
_FEEL_WORDS = {Feel.STOPS: "stops on the changes", Feel.HELD: "held chords"}
_HARMONY_WORDS = {HarmonySide.BOTH: "harmony above and below", HarmonySide.NONE: "no harmony"}


def advice(section: SongSection, key: Key, chords: Sequence[ChordChange], seed: Seed) -> Advice:
    """The scale for these chords, an idea to try and, where it is sung, a prompt for the words."""
    idea = section.idea or (seed / section.name).pick(_IDEAS[section.kind])
    box, lyric = theme_box(section.kind, section.number), ""
    if section.theme and box is not None:
        lyric = lyric_prompt(section.theme, section, box, seed)
    return Advice(scale_advice(key, [change.chord for change in chords]), idea, lyric)


def direction_words(
    directions: Directions, swing: Swing | None, is_new_key: bool
) -> tuple[str, ...]:
    """Say a section's directions as a sheet does. `swing` is its own, if that is not the song's.

    No note is named, so that the words hold for a horn in any key.
    """
    words = []
    if directions.key is not None and is_new_key:
        words.append("key change")
    if directions.energy:
        words.append(_ENERGY_WORDS[directions.energy - 1])
    if directions.style:
        words.append(f"{Path(directions.style).stem} groove")
    if directions.groove:
        words.append(_FEEL_WORDS.get(directions.groove, directions.groove.value))
    if swing:
        notes = "eighths" if swing.unit == EIGHTH else "sixteenths"
        words.append(f"swung {notes}" if swing.ratio > STRAIGHT.ratio else "straight")
    if directions.harmony:
        words.append(_HARMONY_WORDS.get(directions.harmony, f"harmony {directions.harmony}"))
    if directions.bass:
        words.append("bass riff" if directions.bass.notes else "no bass")
    if directions.drums is not None:
        words.append("written beat" if directions.drums else "no drums")
    words += (_level_words(part, decibels) for part, decibels in directions.mix or ())
    return tuple(dict.fromkeys(word[0].upper() + word[1:] for word in words))


def _level_words(part: str, decibels: float) -> str:
    if decibels == OFF:
        return f"no {part}"
    if decibels == 0:
        return f"with {part}"
    return f"{part} {'louder' if decibels > 0 else 'softer'}"


def scale_advice(key: Key, chords: Sequence[Chord | None]) -> str:
    """ "C major: C D E F G A B (G# over E7)" """
    bends = [
        f"{' and '.join(map(str, foreign))} over {chord}"
        for chord in dict.fromkeys(filter(None, chords))
        if (foreign := [n for n in chord.tones if n.pitch_class not in key.pitch_classes])
    ]
    scale = f"{key}: {' '.join(map(str, key.scale))}"
    return f"{scale} ({'; '.join(bends)})" if bends else scale


def lyric_prompt(theme: Theme, section: SongSection, box: int, seed: Seed) -> str:
    """Give something to write about, and a syllable for each note, line by line."""
    prompt = seed.pick(_PROMPTS[theme.mood], box + 1)
    if theme.words.lower() != theme.mood.value:
        prompt = "start from one thing that you can see or touch"
    lines = [len(line.notes) for line in lyric_lines(section) if line.notes]
    counts = f"{sum(lines)} syllables"
    if len(lines) > 1:
        counts += f": {' + '.join(map(str, lines))}"
    return f"{theme.words[:1].upper()}{theme.words[1:]}: {prompt}. {counts}."
