PYTHON ?= python3
GAME ?= uno
BIN := .venv/bin

.PHONY: demo hil test lint bench mutants setup system-packages

demo: setup  ## the suites of all three games, with no hardware
	$(BIN)/rig demo uno pixelroot canvas --camera

hil: setup  ## [GAME=…] [BOARD=…] [PORT=…] [CAMERA=…]: build, flash and test a board; PORT and CAMERA may list several
	@PATH="$(CURDIR)/$(BIN):$$PATH" rig hil "$(GAME)" $(BOARD:%=--board "%") $(PORT:%=--port "%") $(CAMERA:%=--camera "%") $(HIL_OPTIONS)

test: setup  ## the rig's own tests, and the stored captures
	$(BIN)/pytest -q -n auto
	$(BIN)/rig verify captures

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup  ## [TOPICS=…]: the figures of docs/speed.md
	$(BIN)/python -m benchmarks $(TOPICS)

mutants: setup  ## the table of docs/mutants.md
	$(BIN)/python -m mutants

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt | system-packages
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tickrig needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@if grep -qs '^ID\(_LIKE\)\?=.*ubuntu' /etc/os-release; then $(BIN)/playwright install --with-deps chromium; fi
	@touch $@

system-packages:
	@scripts/system-packages
