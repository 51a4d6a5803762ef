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
HEAVY = {
    "av", "chardet", "filelock", "jinja2", "miniaudio", "music21", "numpy", "pronouncing", "rich",
    "rtmidi", "starlette", "supriya_midi", "uvicorn", "verovio",
}  # fmt: skip
NOT_ON_EVERY_SYSTEM = {"fcntl", "msvcrt", "readline", "termios", "tty"}
SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


@cache
def sources(*packages):
    paths = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    return [(p.relative_to(ROOT).as_posix(), ast.parse(p.read_bytes())) for p in paths]


@cache
def imports(*packages):
    """Each file with each name that it imports, at its top or inside a function."""
    found = [(file, name) for file, tree in sources(*packages) for name in names_imported(tree)]
    assert found
    return found


def names_imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"the import from .{node.module} is relative"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def our_modules():
    return {module_name(file) for file, _ in sources(*PRODUCT)}


def module_of(name):
    """Our module that has this name or holds it, or else the outside library that does."""
    if name in our_modules():
        return name
    return name.rpartition(".")[0] if top(name) in PRODUCT else top(name)


def reached_from(start, needs):
    """All that `start` needs, directly or through others."""
    reached, waiting = set(), [start]
    while waiting:
        new = needs.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached


def module_name(file):
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def top(name, parts=1):
    return ".".join(name.split(".")[:parts])


def test_generators_need_only_the_standard_library_but_for_sound_and_stress():
    allowed = {"generators", *sys.stdlib_module_names}
    for file, name in imports("generators"):
        is_for_sound = top(name) == "numpy" and file.startswith("generators/analysis/sound/")
        is_for_stress = (file, name) == ("generators/songwriting/pronunciation.py", "pronouncing")
        assert top(name) in allowed or is_for_sound or is_for_stress, f"{file} imports {name}"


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
    needs = defaultdict(set)
    for file, name in imports(*PRODUCT):
        needs[module_name(file)].add(module_of(name))
    TopologicalSorter(needs).prepare()  # a circle raises, with its way


def test_the_folders_and_modules_of_one_folder_depend_one_way():
    needs = defaultdict(set)
    for file, name in imports(*PRODUCT):
        user, used = module_name(file).split("."), module_of(name).split(".")
        for depth, (one, other) in enumerate(zip(user, used, strict=False), 1):
            if one != other:
                needs["/".join(user[:depth])].add("/".join(used[:depth]))
                break
    in_a_circle = {part for part in needs if part in reached_from(part, needs)}
    assert in_a_circle == set()


def test_no_public_class_name_is_used_twice():
    files = defaultdict(list)
    for file, tree in sources(*PRODUCT):
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                files[node.name].append(file)
    twins = {name: places for name, places in files.items() if len(places) > 1}
    assert twins == {}


def test_an_import_is_inside_a_function_only_if_it_brings_in_a_heavy_library():
    loads = loaded_at_the_top()

    def may_wait(name):
        module = module_of(name)
        return module in HEAVY | NOT_ON_EVERY_SYSTEM or reached_from(module, loads) & HEAVY

    needless = {
        (file, module_of(name))
        for file, tree in sources(*PRODUCT)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        for name in names_imported(node)
        if not may_wait(name)
    }
    assert sorted(needless) == []


def loaded_at_the_top():
    """Each of our modules with what loads when it does: its package, and its plain imports."""
    loads = defaultdict(set)
    for file, tree in sources(*PRODUCT):
        module = module_name(file)
        loads[module].add(module.rpartition(".")[0])
        for node in tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                loads[module].update(map(module_of, names_imported(node)))
    return loads


def test_no_import_of_ours_is_hidden():
    by_name = {file for file, name in imports(*PRODUCT) if name == "importlib.import_module"}
    # They load the API when it is used, a command by its name, and one of two outside libraries.
    assert by_name <= {
        "companion/__init__.py",
        "companion/cli/groups.py",
        "midi_out/ports/binding.py",
    }


@pytest.mark.parametrize(
    ("command", "needed", "allowed"),
    [
        ("--help", set(), {"rich"}),
        ("--version", set(), set()),
        ("export song.txt -o song.mid --stems stems --keep", {"mido"}, {"filelock"}),
        ("export song.txt -o song.wav --length 0:20", {"numpy"}, {"av", "numpy", "rich"}),
        ("show song.txt --json", set(), {"rich"}),
        ("demo --seed 1 --no-play", {"mido"}, {"filelock", "rich"}),
    ],
)
def test_heavy_libraries_load_only_where_they_are_used(tmp_path, command, needed, allowed):
    (tmp_path / "song.txt").write_text(SHEET)
    loaded = modules_of(command, tmp_path)
    assert needed <= loaded
    assert loaded & HEAVY <= allowed


def test_words_that_are_only_laid_under_a_tune_load_no_dictionary(tmp_path):
    words = "verse-melody: C D E F | G A B C\nverse-lyrics: Burn-ing to-night by the win-dow\n"
    (tmp_path / "song.txt").write_text(SHEET + words)
    assert "pronouncing" not in modules_of("export song.txt -o song.mid", tmp_path)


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
