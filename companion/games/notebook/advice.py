"""Words for the player: the rules in brief, and why the bot would make a play."""

from companion.games.notebook.cards import FACES
from companion.games.notebook.plans import pair_plans, trend_plans
from companion.games.notebook.rules import Action, Play, after, radio_card
from companion.games.notebook.settings import EveryLine, NotebookSettings
from companion.games.notebook.sheet import BOXES, CHORUS, FITS, MISS_POINTS, QUARTER, Sheet
from generators.compose.brief import Value

_HELP = """\
Write an eight-note hook and five themes in 26 turns. 800 points win.
Each turn one card goes to the song, and does one of these:
  5H note      writes a whole note on a line that its rank fits (see the staff)
  5H edit 2    halves the whole or half note in measure 2, on a line it fits
  5H beam 2 3  turns that quarter and the quarter beside it into two eighths
  5H theme     puts its suit in the next theme box
  5H miss      does nothing, only if it can neither write, edit nor beam
The other card marks its suit on the radio; a J, Q or K marks its own row too.

Points: whole 50, half 10, quarter 10, a pair of eighths 200, a miss −100.
  Themes   50 if the suit ends popular (neither top nor bottom), else 10.
           The chorus counts twice.
  Trend    The J, Q or K row that leads alone. 200 if the hook fits it{bonus}.
           J: 5 notes on lines 1–2. Q: 5 on lines 4–5. K: 4 on line 3.
  Preview  Once, when a suit first reaches column {column}: 100 for a popular chorus,
           and 100 if the hook fits the trend.
Without 8 notes and 5 themes{release} the song scores 0.

Type a move or its number, or: hint, listen, undo, show, help, quit.
Every move is saved at once."""


def help_text(settings: NotebookSettings) -> str:
    need = settings.every_line
    return _HELP.format(
        column=settings.preview_column,
        bonus="" if need is EveryLine.NEVER else f"\n{'':11}and has a note on every line",
        release=", and a note on every line," if need is EveryLine.RELEASE else "",
    )


def effect(sheet: Sheet, play: Play) -> str:
    """Say in a few words what a play does to the sheet."""
    if play.action is Action.THEME:
        return f"{BOXES[len(sheet.themes)]}: {sheet.settings.themes[play.card.suit].words}"
    if play.action is Action.NOTE:
        return f"line {play.where[0]}, measure {len(sheet.lines) + 1}"
    if play.action is Action.EDIT:
        length = sheet.lengths[play.where[0] - 1]
        return f"{Value(length)} → {Value(length // 2)}"
    return "a pair of eighths" if play.action is Action.BEAM else f"costs {-MISS_POINTS}"


def reasons(sheet: Sheet, play: Play) -> str:
    """What a play does for the song, and what the other card does on the radio."""
    result = after(sheet, play)
    return f"{_for_the_song(sheet, play, result)} {_on_the_radio(sheet, play, result)}"


def _for_the_song(sheet: Sheet, play: Play, result: Sheet) -> str:
    if play.action is Action.BEAM:
        return "A pair of eighths is worth 200."
    if play.action is Action.MISS:
        return "A miss costs 100, but no other play looks better."
    if play.action is Action.NOTE:
        return _for_a_note(sheet, play.where[0], result)
    if play.action is Action.EDIT:
        return _for_an_edit(sheet, play.where[0], result)
    box, suit = len(sheet.themes), play.card.suit
    opening = f"It fills the {BOXES[box]} box"
    if box == CHORUS:
        opening += ", which counts twice"
    if result.is_popular(suit):
        return f"{opening}, and {suit.name.lower()} are popular now."
    if suit in sheet.themes:
        return f"{opening} with a suit that you hold already, so fewer rows need steering."
    return f"{opening}, and leaves the hook for cards that suit it better."


def _for_a_note(sheet: Sheet, line: int, result: Sheet) -> str:
    every_line = sheet.settings.every_line is not EveryLine.NEVER
    plans = dict(zip(FACES, trend_plans(result.lines, every_line), strict=True))
    open_trends = [face for face, plan in plans.items() if plan.spare >= 0]
    for face in open_trends:
        fit, have = FITS[face], result.notes_toward(face)
        if line in fit.lines and have <= fit.notes:
            return f"That makes {have} of the {fit.notes} notes that a {face} trend wants."
    if every_line and open_trends and line not in sheet.lines:
        return f"Line {line} is empty, and the trend's 200 need a note on every line."
    return "A whole note is worth 50, and the song needs all eight."


def _for_an_edit(sheet: Sheet, measure: int, result: Sheet) -> str:
    measures = pair_plans(result.lines, result.lengths)[0].measures
    for pair in zip(measures[::2], measures[1::2], strict=True):
        if measure in pair:
            return f"It brings measures {pair[0]} and {pair[1]} nearer a pair of eighths (200)."
    cost = "nothing" if result.lengths[measure - 1] == QUARTER else "only 40"
    return f"This edit costs {cost}, where a miss would cost 100."


def _on_the_radio(sheet: Sheet, play: Play, result: Sheet) -> str:
    card = radio_card(sheet, play)
    effects = []
    if result.preview != sheet.preview:
        effects.append(f"starts the preview, for {result.preview} points")
    if card.rank == result.trend:
        kept = sheet.trend == result.trend
        effects.append(f"{'keeps' if kept else 'makes'} {card.rank} the trend")
    if won := [s for s in dict.fromkeys(result.themes) if result.is_popular(s)]:
        effects.append(f"leaves your {' and '.join(s.name.lower() for s in won)} popular")
    effects = effects or [f"brings {card.suit.name.lower()} to {result.radio[card.suit]}"]
    return f"On the radio, {card.face} {', and '.join(effects)}."
