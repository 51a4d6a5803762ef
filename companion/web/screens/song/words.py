"""The words editor's edits, and rhymes."""

from typing import Any

from companion.songs.words import fitting_notices
from companion.web.call import Call
from companion.web.notices import offer
from companion.web.screens.song.opening import screen, song_session
from generators.songwriting.pronunciation import bare, rhymes_for


@screen.post("line")
def type_line(call: Call) -> None:
    """Save the `words` of one `line`, counted from 0. A pasted verse takes the next lines too."""
    section, line = call.text("section"), call.integer("line")
    with song_session(call) as session:
        session.edit(
            "set_line", call.revision, section=section, line=line, words=call.text("words")
        )


@screen.post("fit")
def fit(call: Call) -> dict[str, Any]:
    """Fit the tune to the words of a `line`, a `section` or the song. `my_notes` may say yes."""
    asked = {
        "section": call.text("section", "") or None,
        "line": call.integer("line") if "line" in call.fields else None,
        "my_notes": call.text("my_notes", "") == "yes",
    }
    with song_session(call) as session:
        before = session.source.written
        session.edit("fit_words", call.revision, **asked)
        after = session.source.written
    if after == before:
        return {"news": ["The tune is as near to the words as it can be brought."]}
    told = " ".join(("The tune now follows the words.", *fitting_notices(before, after)))
    return {"news": [offer(told, "Undo", act="undo")]}


@screen.post("clear-words")
def clear_words(call: Call) -> dict[str, Any]:
    with song_session(call) as session:
        session.edit("set_words", call.revision, section=call.text("section"), words="")
    return {"news": [offer("Cleared the words.", "Undo", act="undo")]}


@screen.get("rhymes")
def rhymes(call: Call) -> dict[str, Any]:
    return rhymes_for(bare(call.text("word")))._asdict()
