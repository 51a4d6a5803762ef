import ast
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MUSIC_TYPES = {"generators.music"}
PRODUCT = ("companion", "generators", "midi_out")
FRONT_ENDS = ("companion/terminal/", "companion/cli/", "companion/__main__.py")
HEAVY = {"music21", "numpy", "rtmidi", "supriya_midi", "rich", "verovio", "miniaudio"}
SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


@cache
def sources(*packages):
    paths = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    return [(p.relative_to(ROOT).as_posix(), ast.parse(p.read_bytes())) for p in paths]


@cache
def imports(*packages):
    """Each file with each name that it imports, at its top or inside a function."""
    found = []
    for file, tree in sources(*packages):
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                found += [(file, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                found += [(file, f"{node.module}.{alias.name}") for alias in node.names]
    assert found
    return found


def module_name(file):
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def top(name, parts=1):
    return ".".join(name.split(".")[:parts])


def test_generators_need_only_the_standard_library():
    allowed = {"generators", *sys.stdlib_module_names}
    assert [item for item in imports("generators") if top(item[1]) not in allowed] == []


def test_midi_out_knows_only_the_music_types():
    ours = [item for item in imports("midi_out") if top(item[1]) in ("generators", "companion")]
    assert [item for item in ours if top(item[1], 2) not in MUSIC_TYPES] == []


def test_the_music_types_know_only_each_other():
    used = {top(name, 2) for _, name in imports("generators/music")}
    assert {name for name in used if top(name) == "generators"} <= MUSIC_TYPES


def test_the_product_imports_no_tests_or_benchmarks():
    assert [item for item in imports(*PRODUCT) if top(item[1]) in ("tests", "benchmarks")] == []


def test_only_the_terminal_and_the_commands_know_a_terminal():
    below = [item for item in imports(*PRODUCT) if not item[0].startswith(FRONT_ENDS)]
    assert [item for item in below if top(item[1]) in ("rich", "click")] == []
    front = ("companion.terminal", "companion.cli")
    assert [item for item in below if top(item[1], 2) in front] == []


def test_only_its_command_knows_the_web_app():
    others = [
        i for i in imports(*PRODUCT) if not i[0].startswith(("companion/web/", "companion/cli/"))
    ]
    assert [item for item in others if top(item[1], 2) == "companion.web"] == []


def test_nothing_below_a_front_end_prints_or_asks():
    own_programs = ("midi_out/synth/player.py",)  # whose standard output is a pipe to us
    calls = [
        (file, node.lineno)
        for file, tree in sources(*PRODUCT)
        if not file.startswith((*FRONT_ENDS, *own_programs))
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "input")
    ]
    assert calls == []


def test_no_imports_go_in_a_circle():
    modules = {module_name(file) for file, _ in sources(*PRODUCT)}
    needs = defaultdict(set)
    for file, name in imports(*PRODUCT):
        needed = name if name in modules else name.rpartition(".")[0]
        needs[module_name(file)] |= {needed} & modules
    assert len(list(TopologicalSorter(needs).static_order())) > 100  # a circle raises, with its way


def test_no_import_of_ours_is_hidden():
    by_name = {file for file, name in imports(*PRODUCT) if name == "importlib.import_module"}
    # One finds a command by its typed name, and the other one of two outside libraries.
    assert by_name <= {"companion/cli/groups.py", "midi_out/ports/binding.py"}


@pytest.mark.parametrize(
    ("command", "needed", "allowed"),
    [
        ("--help", set(), {"rich"}),
        ("--version", set(), set()),
        ("export song.txt -o song.mid --stems stems --keep", {"mido"}, set()),
        ("export song.txt -o song.wav --length 0:20", {"numpy"}, {"numpy", "rich"}),
        ("show song.txt --json", set(), {"rich"}),
        ("demo --seed 1 --no-play", {"mido"}, {"rich"}),
    ],
)
def test_heavy_libraries_load_only_where_they_are_used(tmp_path, command, needed, allowed):
    (tmp_path / "song.txt").write_text(SHEET)
    loaded = modules_of(command, tmp_path)
    assert needed <= loaded
    assert loaded & HEAVY <= allowed


def modules_of(command, folder):
    """Run a command, and name all that it has loaded by its end."""
    script = (
        "import atexit, sys; from companion.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split()],
        cwd=folder, capture_output=True, encoding="utf-8", check=True,
    )  # fmt: skip
    return set(done.stderr.split())
