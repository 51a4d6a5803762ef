import shlex

import pytest

from companion.games.players import read_names
from companion.wording import as_typed, counted, listed


def test_counts_and_lists():
    assert [counted(n, "point") for n in (-1, 0, 1)] == ["-1 point", "0 points", "1 point"]
    assert listed(["Ana"]) == "Ana"
    assert listed(["Ana", "Ben", "Cy"]) == "Ana, Ben and Cy"
    assert listed(["Salt, Then Rain", "Bus", "Tide"]) == "Salt, Then Rain; Bus and Tide"


@pytest.mark.parametrize("name", ["a/b.txt", "our album", 'O"Neil', "Ke$ha", "it's", 'a "b" c\'s'])
def test_a_name_in_a_command_can_be_copied(name):
    assert shlex.split(as_typed(name)) == [name]


def test_no_shell_reads_a_dollar_sign_in_a_name():
    assert as_typed("Ke$ha") == "'Ke$ha'"


@pytest.mark.parametrize("text", ["Ana,Zoë", '"Ana", "Zoë"', "“Ana; Zoë”", "Ana，Zoe\u0308,"])
def test_players_as_people_type_them(text):
    assert read_names(text, range(2, 7)) == ["Ana", "Zoë"]


def test_a_nickname_keeps_its_quotes():
    assert read_names('Jo "Sticks",Ben', range(2, 7)) == ['Jo "Sticks"', "Ben"]
