# Each target first makes a virtual environment of its own in $(VENV).
# Another Python:  make test PYTHON=python3.15 VENV=.venv-3.15
# Only some tests: make test TESTS=tests/midi_out

VENV ?= .venv
# Without cached bytecode, every command that a test starts compiles the product anew.
unexport PYTHONDONTWRITEBYTECODE
ifeq ($(OS),Windows_NT)
PYTHON ?= py -3
BIN := $(VENV)/Scripts
else
PYTHON ?= python3
BIN := $(VENV)/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
TOUCH := $(BIN)/python -c "import pathlib, sys; pathlib.Path(sys.argv[1]).touch()"

# Biome checks the JavaScript and CSS. It needs Node.js, which users do not.
BIOME := npx --yes @biomejs/biome@2.6.11

.PHONY: demo web test lint format examples

demo: $(VENV)/installed
	@$(BIN)/python -m companion demo $(ARGS)

web: $(VENV)/installed
	@$(BIN)/python -m companion web $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto $(TESTS)

lint: $(VENV)/installed-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIOME) ci --error-on-warnings

format: $(VENV)/installed-dev
	$(BIN)/python -m ruff check --select I --fix .
	$(BIN)/python -m ruff format .
	$(BIOME) check --write

$(VENV)/made:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'This needs Python 3.11 or newer. Name one, like: make demo PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)
	@$(TOUCH) $@

$(VENV)/installed: pyproject.toml $(VENV)/made
	$(INSTALL) --editable .
	@$(TOUCH) $@

$(VENV)/installed-dev: pyproject.toml $(VENV)/made
	$(INSTALL) --editable ".[dev]"
	@$(TOUCH) $@

# The examples' songs and charts, which change with the arranger.
examples: $(VENV)/installed
	for game in $(basename $(filter-out %-chart.txt,$(wildcard examples/*.txt))); do \
		$(BIN)/python -m companion export $$game.txt -o $$game.mid && \
		$(BIN)/python -m companion export $$game.txt -o $$game-chart.txt || exit 1; \
	done
