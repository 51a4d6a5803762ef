import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MUSIC_TYPES = {"generators.music"}
HEAVY = {"music21", "numpy", "rtmidi", "supriya_midi", "rich", "verovio", "miniaudio"}
SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


def imports(*packages):
    """Each file with each name that it imports, at its top or inside a function."""
    found = []
    for path in (path for package in packages for path in (ROOT / package).rglob("*.py")):
        file = path.relative_to(ROOT).as_posix()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found += [(file, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                found += [(file, f"{node.module}.{alias.name}") for alias in node.names]
    assert found
    return found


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
    everything = imports("companion", "generators", "midi_out")
    assert [item for item in everything if top(item[1]) in ("tests", "benchmarks")] == []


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
    script = (
        "import atexit, sys; from companion.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split()],
        cwd=tmp_path, capture_output=True, encoding="utf-8", check=True,
    )  # fmt: skip
    loaded = set(done.stderr.split())
    assert needed <= loaded
    assert loaded & HEAVY <= allowed
