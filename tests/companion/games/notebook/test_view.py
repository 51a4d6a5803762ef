import re
from dataclasses import replace

import pytest
from rich.console import Console

from companion.games.notebook.rules import menu
from companion.terminal.notebook.view import turn_view
from tests.companion.games.notebook.sheets import game, sheet


@pytest.mark.parametrize(
    ("hook", "hand", "is_explained"),
    [("", "4D AC", True), ("1w 2w", "JD QS", True), ("1q 2q 1q 2q 1q 2q 1q", "JD JS", False)],
)
def test_a_turn_fits_24_rows_with_its_prompt_and_shows_every_play(hook, hand, is_explained):
    now = replace(game(), sheet=sheet(hook, hand=hand))
    console = Console(width=80, color_system=None)
    with console.capture() as shown:
        console.print(turn_view(now.view(), [], 23))
    assert len(shown.get().splitlines()) <= 23
    numbers = re.findall(r"(\d+) (?:\w+ )?(?:note|theme|edit|beam)\b", shown.get())
    assert sorted(map(int, numbers)) == list(range(1, len(menu(now.sheet)) + 1))
    assert ("line 2, measure" in shown.get()) == is_explained
