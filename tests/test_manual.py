"""The manual's commands and the examples, run as a new user would."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import companion
from companion import cli

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
GAMES = sorted(path for path in EXAMPLES.glob("*.txt") if not path.stem.endswith("-chart"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A folder with the examples, on a machine with no sound: `play` then writes a WAV file."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for name in ("ALSA_CONFIG_PATH", "PULSE_SERVER", "JACK_DEFAULT_SERVER"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    return tmp_path


def commands_in(block):
    lines = [line for line in block.splitlines() if line.startswith("companion")]
    return [shlex.split(line, comments=True) for line in lines]


def steps_of(page):
    """Each block of commands or of text, in the page's order."""
    return re.findall(r"```(sh|text)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def assert_printed(shown, said):
    """Every line of a page's output is in what was said, but for the dots that shorten it."""
    for line in shown.splitlines():
        assert " ".join(line.strip(" …").split()) in " ".join(said.split())


def test_the_first_song_goes_as_its_page_says(run, checkout):
    said = ""
    for language, block in steps_of("first-song.md"):
        if language == "sh":
            for words in commands_in(block):
                if words[1] == "notebook":
                    words.append("--auto")
                if words[1] != "play" and "song.mp3" not in words:  # whole songs of sound are slow
                    result = run(*words[1:])
                    said += result.stderr + result.stdout
        elif re.match(r"(verse|chorus)-", block):
            with (checkout / "song.txt").open("a", encoding="utf-8") as song:
                song.write(block)
            said += run("export", "song.txt", "-o", "song.mid").stderr
        else:
            assert_printed(block, said)
    assert run("export", "song.txt", "-o", "chart.txt").stderr == ""
    chart = (checkout / "chart.txt").read_text("utf-8")
    assert all(words in chart for words in ("coming home tonight", "No drums", "Harmony above"))


def test_the_first_album_turn_goes_as_its_page_says(run, checkout):
    said = ""
    for language, block in steps_of("first-album.md"):
        if language == "sh":
            for words in commands_in(block.replace(" --play\n", "\n")):
                said += run(*words[1:], typed="1\n1\n1\n\n\n2\n3\n\n\n").stdout
        else:
            assert_printed(block, said)
    assert "Card Ana-1.2: Paper Crown" in said


def test_the_readmes_commands_work_in_order(run, checkout):
    commands = commands_in("".join(blocks(ROOT / "README.md", "sh")))
    said = {" ".join(words[1:3]): run(*words[1:], typed="1\n" * 40).stdout for words in commands}
    assert companion.show("song.txt")["finished"]
    assert "Night Bus" in said["album prompts"]
    assert "style: funk" in (checkout / "song.txt").read_text("utf-8")
    assert Path(re.search("The part alone: (.+)", said["album sketch"])[1]).is_file()
    for name in ("song.mid", "song.html", "backing.wav"):
        assert (checkout / name).stat().st_size > 100


def flags_of(command):
    context = click.Context(command)
    found = {flag for p in command.get_params(context) for flag in p.opts + p.secondary_opts}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= flags_of(command.get_command(context, name))
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_every_flag_that_a_page_names_exists(page):
    text = re.sub(r"\]\([^)]*\)", "", page.read_text("utf-8"))
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)) - flags_of(cli.companion) == set()


@pytest.mark.parametrize("name", ["show", "export", "analyze", "overdub"])
def test_the_api_page_names_every_argument(name):
    page = (ROOT / "docs/api.md").read_text("utf-8")
    rows = dict(re.findall(r"(?m)^\| `(\w+)\((.*)", page))
    row = rows[name] + (rows["analyze"] if name == "overdub" else "")
    arguments = inspect.signature(getattr(companion, name)).parameters
    assert set(arguments) - set(re.findall(r"\w+", row)) == set()


def test_the_api_pages_program_runs(checkout, capsys):
    [program] = blocks(ROOT / "docs/api.md", "python")
    exec(program, {})
    assert "Bb major" in capsys.readouterr().out
    assert (checkout / "more.mid").is_file()


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.stem)
@pytest.mark.parametrize("ending", [".mid", "-chart.txt"])
def test_an_examples_song_and_chart_are_what_its_game_gives(tmp_path, game, ending):
    assert companion.show(game)["finished"]
    [written] = companion.export(game, tmp_path / f"song{ending}")
    stored = game.with_name(game.stem + ending)
    assert written.read_bytes() == stored.read_bytes(), "Run 'make examples'."


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
