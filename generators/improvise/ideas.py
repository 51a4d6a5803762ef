"""Things to try with the hook: another for each solo, and for each time that it comes round."""

from generators.music.score import SectionKind
from generators.music.song import Song, SongSection

_IDEAS = (
    # The first five make one solo, from learning the hook to letting it go.
    "Play the hook, then rest for as long as it took. Change one note each time.",
    "Keep the hook's rhythm, and give it new notes.",
    "Take the hook's opening, and start it on a new note for each chord.",
    "Ask with the hook, and answer with a phrase of your own.",
    "Play the hook in long notes, and fill the gaps between them.",
    "Play only the hook's first two notes, and find five ways to say them.",
    "Keep the hook's notes, and give them a new rhythm.",
    "Start the hook a beat late, and then a beat early.",
    "Turn the hook upside down: fall where it rises, and rise where it falls.",
    "Drop a note from the hook each time, until one is left.",
    "Play the hook as low as you can, and answer it as high as you can.",
    "Slide into each note of the hook from the note just below it.",
    "Play the hook twice as fast, and twice in a row.",
    "Begin anywhere, and end each phrase with the end of the hook.",
    "Whisper the hook, then shout it, then whisper it again.",
    "Tap out the hook's rhythm on a single note, and move only when the chord does.",
    "Play the hook backwards, from its last note to its first.",
    "Start with one note of the hook, and add the next each time.",
    "Move one note of the hook up an octave, and another the next time.",
    "Play the hook, but hold its last note until the chord changes.",
    "Strike each note of the hook twice.",
    "Play the hook in short, dry notes, and answer it in smooth ones.",
    "Turn three notes of the hook into a riff, and keep it going under every chord.",
    "Start the hook, break off in the middle, and finish it two bars later.",
    "Play the hook a step higher in the scale each time, and then come home.",
    "Widen the hook: make each of its steps a leap.",
    "Circle each note of the hook: the note above, the note below, then the note itself.",
    "Play the hook with a second note a third or a sixth below it.",
    "Hum a new ending for the hook, and then find it on your instrument.",
    "Hide the hook: play all round it, and let it out only in the last bars.",
    "Start each phrase where the last one ended, in the rhythm of the hook.",
)
"""Their number is prime, so a solo meets them all, however many solos the song has."""


def hook_idea(solo: int, solos: int, pass_number: int = 1) -> str:
    """Give the idea for one of a song's solos, counted from 0, on a pass, counted from 1."""
    step = solos % len(_IDEAS) or 1
    return _IDEAS[(solo + step * (pass_number - 1)) % len(_IDEAS)]


def idea_on_pass(song: Song, section: int, pass_number: int) -> str | None:
    """Give the idea for a section, by its place in the song, when it has come round again.

    None means that the section keeps its advice: it is the first pass, or no solo around a hook.
    """
    solos = [place for place, each in enumerate(song.sections) if _is_solo(each)]
    if pass_number == 1 or section not in solos or song.players or not song.stating_section:
        return None
    return hook_idea(solos.index(section), len(solos), pass_number)


def _is_solo(section: SongSection) -> bool:
    return section.kind is SectionKind.SOLO
