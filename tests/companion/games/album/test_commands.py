"""The real commands, as a band uses them."""

import io
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from companion.games.album.cards import open_cards
from companion.games.album.folder.store import open_album
from companion.games.album.rules.state import Phase
from companion.storage.records import Record
from companion.terminal.album.voting import asked_points
from generators.music.errors import CompanionError
from tests.companion.games.album.tones import write_tone

ANSWERS = "".join(f"{number}\n" for number in range(1, 13)) * 12
"""Some number fits every question."""


def shown(cli, line="show a --json"):
    return json.loads(cli(line))


def test_a_turn_stops_at_any_question_and_goes_on(cli, begun):
    cli("album new b --players Ana,Ben --songs songs.txt --table")
    for answer in ["1", "1 2", "1", "", "3", "", "song 2", "4,5", "1", "", "1", ""]:
        said = cli("album turn b --as Ana", typed=f"{answer}\n")
    assert "Waiting for Ben" in said
    assert shown(cli, "show b --json")["songs"] == shown(cli)["songs"]
    assert shown(cli)["songs"][0]["additions"] == [
        {"card": "Ana-1.1", "player": "Ana", "status": "open", "round": 1, "blind": False}
        | {"do": "mimic", "instrument": "throat", "effects": ["lagged"]}
    ]


def test_slips_at_the_prompt(cli, begun, tmp_path):
    typed = "99\nundo\nhelp\n3\n7 7\n1 2\ntypo 2 4\nundo\n4\n1\n1\n1\n2\nshow\nquit\n"
    said = cli("album turn a --as Ben", typed=typed)
    for expected in ("no song '99'", "nothing of yours", "two dice", "How will you pay", "Saved."):
        assert expected in said
    state = open_album(tmp_path / "a").state
    assert (state.pick.song, state.pick.pair, state.debts["Ben"]) == (4, (2, 4), 1)


def test_a_choice_put_in_ahead_is_played_in_the_targets_turn(cli, begun):
    assert "--pay hidden" in cli("album choose a 7", status=1)
    cli("album choose a 7 --pay bonus")
    assert shown(cli)["players"][0]["bonus"] == 5
    assert "bonus move to choose for you: Song 7" in cli("album turn a --as Ben")
    assert shown(cli)["players"][0]["bonus"] == 4


def test_a_shared_machine_and_a_page_show_nobodys_secrets_unasked(cli, begun, tmp_path):
    assert "Lagged" in cli("show a")
    cli("export a -o a.html")
    cli("export a -o own.html --as Ana")
    assert "Lagged" not in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "Lagged" in (tmp_path / "own.html").read_text(encoding="utf-8")
    assert "Lagged" not in cli("show a --as Ben") + cli("album prompts a Ana-1.1", status=1)
    assert "Lagged" in cli("album prompts a --as Ana --markdown")
    assert "Lagged" not in cli("show a")
    assert "still secret" in cli("album amend a Ana-1.1 --note x --as Ben", status=1)


def test_deliver_again_drop_rename_and_amend(cli, begun, tmp_path):
    takes = []
    for pitch in (440, 660):
        takes.append(write_tone(tmp_path / "take.wav", pitch).read_bytes())
        cli("album deliver a 1.1 --file take.wav")
    cli("album drop a 2")
    cli("album song a 3 --key bb --tempo 96 --file take.wav --title", "<b>Night</b> Bus")
    cli("album amend a 1.1 --song night --effect clean --why typo")
    song = shown(cli)["songs"][2]
    assert (song["id"], song["key"], song["tempo"], song["files"]) == (
        3,
        "Bb major",
        96,
        ["../take.wav"],
    )
    assert song["additions"][0]["effects"] == ["clean"]
    assert (tmp_path / "a" / song["additions"][0]["file"]).read_bytes() == takes[1]
    assert len(list(tmp_path.glob("a/tracks/*"))) == 2
    assert "no open cards" in cli("album prompts a")
    cli("export a -o a.html")
    assert "&lt;b&gt;Night" in (page := (tmp_path / "a.html").read_text(encoding="utf-8"))
    assert "<b>Night" not in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("album new a --players Ana,Ben --songs songs.txt", "holds an album already"),
        ("album new b --players Ana --songs songs.txt", "2 to 8"),
        ("album new b --players Ana,ana --songs songs.txt", "same name"),
        ("album turn a", "Ben's turn"),
        ("album turn a --as Zed", "not in this band"),
        ("album turn nowhere", "no album"),
        ("album deliver a --note x", "Which card"),
        ("album deliver a 1.1 --file no.wav", "no file"),
        ("album deliver a 9.1 --note x", "no card"),
        ("album choose a 1 --pay magic", "not the magic phase"),
        ("album choose a 1 --for Ana --pay bonus", "another player"),
        ("album song a 1 --chords Q", "Q"),
        ("album song a 1 --meter fast", "not a meter"),
        ("album song a 1 --key AM", "major or minor"),
        ("album skip a", "Ben's turn"),
        ("album vote a 1=2", "after the polish"),
        ("album tracklist a", "every ballot"),
        ("album resolve a --keep 2", "cannot be kept"),
        ("export a -o a/album.txt", "page"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(cli, begun, tmp_path, line, message):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    said = cli(line, status=1)
    assert message in said and len(said.splitlines()) <= 2
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_simulate_plays_a_new_album_to_its_track_list_and_undo_takes_it_back(cli, tmp_path):
    cli("album new a --players Ana,Ben --songs songs.txt")
    record, new = (tmp_path / "a/album.txt").read_bytes(), shown(cli, "show a --json --as Ana")
    assert "album undo a" in cli("album simulate a")
    done = shown(cli)
    assert (done["phase"], len(done["tracklist"])) == ("done", 12)
    assert all("votes" in s and all("do" in a for a in s["additions"]) for s in done["songs"])
    assert "1. Song 9  (song 9, " in cli("album tracklist a --set 9,8")
    cli("album amend a --bonus +1")
    assert "Waiting for Ana" in cli("album undo a")
    assert ((tmp_path / "a/album.txt").read_bytes(), shown(cli)) == (record, new)
    album = open_album(tmp_path / "a")
    assert (album.notices, album.ledger.ballots, album.ledger.order) == ([], {}, ())


def test_bots_play_on_from_a_bands_moves_and_undo_leaves_just_those(cli, begun, tmp_path):
    record, before = (tmp_path / "a/album.txt").read_bytes(), shown(cli, "show a --json --as Ana")
    assert "has begun" in cli("album simulate a")
    assert (tmp_path / "a/album.txt").read_bytes().startswith(record)
    assert shown(cli)["phase"] == "done"
    cli("album undo a")
    assert (tmp_path / "a/album.txt").read_bytes() == record
    assert shown(cli, "show a --json --as Ana") == before
    assert open_album(tmp_path / "a").notices == []


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="this system has no pseudo-terminals")
def test_at_a_terminal_bots_ask_before_they_touch_a_bands_album(begun, tmp_path):
    record = (tmp_path / "a/album.txt").read_bytes()
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\n")
    done = subprocess.run(
        [sys.executable, "-m", "companion", "album", "simulate", "a"],
        stdin=terminal, capture_output=True, text=True, check=False,
    )  # fmt: skip
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 1 and "Let them? [y/N]:" in done.stderr
    assert (tmp_path / "a/album.txt").read_bytes() == record


def test_simulate_spares_moves_that_a_sync_has_taken_away(cli, begun, tmp_path):
    record = tmp_path / "a/album.txt"
    played = record.read_text()
    record.write_text(played.partition("\n\n")[0])
    cli("album simulate a")
    assert played in [path.read_text() for path in (tmp_path / "a/kept").glob("*.txt")]


def test_the_bots_ballots_do_not_reach_a_game_begun_on_another_machine(cli, tmp_path):
    cli("album new a --players Ana,Ben --songs songs.txt")
    shutil.copytree("a", "b")
    cli("album turn a --as Ana", typed=ANSWERS)
    cli("album simulate b")
    sync(tmp_path / "b", tmp_path / "a", with_conflict=True)
    assert "Bots played it" in cli("album resolve a")
    cli("album resolve a --keep 1")
    album = open_album(tmp_path / "a")
    assert (album.ledger.ballots, len(open_cards(album, "Ana"))) == ({}, 2)


@pytest.fixture
def voting(cli, tmp_path):
    """Song 1 is "Yes, No", song 2 is "No", and nobody has voted."""
    titles = ["Yes, No", "No", *(f"Song {n}" for n in range(3, 13))]
    (tmp_path / "songs.txt").write_text("\n".join(titles))
    cli("album new a --players Ana,Ben --songs songs.txt --seed 1")
    cli("album simulate a")
    record = tmp_path / "a/album.txt"
    record.write_text(record.read_text().replace("simulated: yes\n", ""))


def ballots(tmp_path):
    cast = open_album(tmp_path / "a").ledger.ballots
    return {player: ballot.points[:3] for player, ballot in cast.items()}


def test_a_ballot_from_a_pipe_is_cast_only_if_it_is_faultless(cli, voting, tmp_path):
    assert "'2=99' was refused" in cli("album vote a --as Ana", typed="1=2\n2=99\n", status=1)
    assert "No ballot" in cli("album vote a --as Ana", typed="1=2\nquit\n")
    assert "No ballot" in cli("album vote a --as Ana")
    assert ballots(tmp_path) == {}
    cli("album vote a --as Ana", typed="1=2\n\n3=1\n")
    assert ballots(tmp_path) == {"Ana": (2, 0, 1)}


def test_the_ballot_knows_the_words_of_every_other_prompt(cli, voting, tmp_path):
    said = cli("album vote a --as Ana", typed="1=2\n1=1 2=2\nundo\n?\nshow\n3=1\n")
    assert said.count("you have 9 points") == 2 and "as Ana sees it" in said
    assert ballots(tmp_path) == {"Ana": (2, 0, 1)}


def test_a_title_with_a_comma_is_one_song_in_a_ballot_and_a_track_list(cli, voting, tmp_path):
    cli("album vote a --as Ana", "yes, no=2, No=1, Song 3=2")
    assert ballots(tmp_path) == {"Ana": (2, 1, 2)}
    cli("album vote a --as Ben --abstain")
    cli("album tracklist a --set", "Song 3, Yes, No")
    assert shown(cli)["tracklist"] == ["Song 3", "Yes, No"]


def test_on_a_shared_machine_no_ballot_is_replaced_unasked(cli, voting, tmp_path):
    cli("show a --as Ben")
    cli("album vote a 1=2 --as Ana")
    assert "Add --as" in cli("album vote a 2=2", status=1)
    assert ballots(tmp_path) == {"Ana": (2, 0, 0)}
    assert "replaces" in cli("album vote a 3=2 --as Ana")


def test_a_number_sign_in_an_answer_is_no_comment(cli, begun, tmp_path):
    for song in (4, 5):
        cli(f"album song a {song} --title", f"Take # {song}")
    cli("album turn a --as Ben", typed="take # 5\n")
    assert open_album(tmp_path / "a").state.pick.song == 5


def test_a_track_may_be_named_without_its_flag(cli, begun, tmp_path):
    write_tone(tmp_path / "take.wav", 440, start=0, seconds=0.01)
    assert "Which card" in cli("album deliver a take.wav", status=1)
    cli("album deliver a 1.2 take.wav")
    assert "Delivered: Ana-1.1" in cli("album deliver a take.wav")
    take = (tmp_path / "take.wav").read_bytes()
    assert [path.read_bytes() for path in tmp_path.glob("a/tracks/*")] == [take, take]


def test_striking_a_secret_card_does_not_open_what_was_said_of_it(cli, begun):
    cli("album amend a 1.1 --effect clean --why", "no reverb after all")
    cli("album amend a 1.1 --strike")
    assert "no reverb" in cli("show a")
    assert "no reverb" not in cli("show a --as Ben")
    cli("album skip a")
    assert "no reverb" in cli("show a --as Ben")


def test_a_second_choice_says_that_the_first_still_stands(cli, begun):
    assert "Ben's next free pick" in cli("album choose a 7 --pay bonus")
    assert "after Song 7" in cli("album choose a 8 --pay bonus")


def test_a_turn_that_cannot_be_saved_fails(cli, begun, monkeypatch):
    def refuse(record):
        raise CompanionError("It is read-only.")

    monkeypatch.setattr(Record, "save", refuse)
    said = cli("album turn a --as Ben", typed="3\n", status=1)
    assert "double blind with Ana on: 1 Song 1 and 2 Song 2." in said
    assert said.endswith("Error: It is read-only.\n")


def test_commands_at_once_on_one_machine_lose_nothing(cli, begun, run, tmp_path):
    amend = "album", "amend", "a", "--bonus", "+1"
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: run(*amend, own_process=True), range(6)))
    assert shown(cli)["players"][0]["bonus"] == 11


def at_a_prompt(folder, player, typed=""):
    """A real turn, which has taken these answers and waits for the next."""
    command = [sys.executable, "-m", "companion", "album", "turn", folder, "--as", player]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdin.write(typed.encode())
    process.stdin.flush()
    said = b""
    while said.count(b"> ") <= typed.count("\n") and (more := process.stdout.read1()):
        said += more
    return process


def test_an_answer_to_a_question_that_is_out_of_date_is_not_used(cli, begun, tmp_path):
    with at_a_prompt("a", "Ben") as process:
        cli("album choose a 7 --pay bonus --as Ana")
        process.communicate(b"3\n")
    assert open_album(tmp_path / "a").state.pick.song == 7


def sync(source, target, with_conflict=False):
    """As a sync tool does: new files are copied, and the record wins or becomes a copy."""
    for path in source.rglob("*.*"):
        copy = target / path.relative_to(source)
        if path.name == "album.txt" and with_conflict:
            shutil.copy(path, target / "album.sync-conflict-20260301-101500-ABCDEFG.txt")
        elif path.name == "album.txt" or not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(path, copy)


def test_a_whole_album_from_two_copies_with_kills_and_conflicts(cli, tmp_path):
    cli("album new Ana --players Ana,Ben --songs songs.txt --seed 2")
    shutil.copytree("Ana", "Ben")
    write_tone(tmp_path / "take.wav", 440, start=0, seconds=0.01)
    chance, turns = Random(4), 0
    mine, other = tmp_path / "Ana", tmp_path / "Ben"
    while (album := open_album(mine)).state.has_turns:
        turns += 1
        player = mine.name
        assert album.waiting_for == [player]
        if turns % 6 == 0:  # killed with answers on their way
            with at_a_prompt(mine, player, "1\n2\n") as process:
                process.stdin.write(ANSWERS[: chance.randrange(2, 12, 2)].encode())
                process.stdin.flush()
                process.kill()
        if turns == 9:  # both write to the record before a sync
            cli(f"album amend {other.name} --bonus +1 --as {other.name}")
        if open_album(mine).waiting_for == [player]:
            cli(f"album turn {player} --as {player}", typed=ANSWERS)
        for folder in (mine, other):  # at the same time
            for card in open_cards(open_album(folder), folder.name)[:2]:
                cli(f"album deliver {folder.name} {card.id} --file take.wav --as {folder.name}")
        sync(mine, other, with_conflict=turns % 3 == 0)
        if turns == 9:
            assert "conflict" in cli(f"album turn {other.name}", status=1)
            assert "1 move more, by Ben" in cli(f"album resolve {other.name}")
            cli(f"album resolve {other.name} --keep 2")
        cli(f"show {other.name}")
        sync(other, mine)
        mine, other = other, mine
    cli("album vote Ana --as Ana", typed="12=9\n12=2\nsong 11 2\ndone\n")
    assert "Still to vote: Ana" in cli("album vote Ben 12=1 10=1 --as Ben")
    assert open_album(mine).phase is Phase.VOTE
    sync(mine, other), sync(other, mine)
    ana, ben = (shown(cli, f"show {name} --json --as Ana") for name in ("Ana", "Ben"))
    assert ana == ben and ana["tracklist"][:3] == ["Song 12", "Song 11", "Song 10"]
    additions = [addition for song in ana["songs"] for addition in song["additions"]]
    assert len(additions) == 60 and all((mine / a["file"]).exists() for a in additions)
    assert open_album(mine).notices == open_album(other).notices == []
    assert any("amend bonus Ben +1" in path.read_text() for path in mine.glob("kept/*"))


def test_on_a_screen_a_refused_ballot_line_is_wrapped_between_words(
    voting, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1=99\nquit\n"))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert asked_points(open_album(tmp_path / "a"), "Ana") is None
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 2 and max(map(len, lines)) < 80


def test_a_drop_and_a_strike_can_be_taken_back(cli, begun):
    before = cli("album prompts a")
    cli("album drop a 1.1")
    cli("album drop a 1.1 --take-back")
    cli("album amend a 1.2 --strike")
    assert "back on its song" in cli("album undo a")
    assert cli("album prompts a") == before
