PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint reports benchmarks weights

run: $(VENV)/.installed
	$(BIN)/clubs-sim --hands 1e7

# The tests fill the cores already, and idle BLAS threads would spin on them.
test: $(VENV)/.installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

reports: $(VENV)/.installed
	$(BIN)/python -m analysis

benchmarks: $(VENV)/.installed
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.strength

SEED ?= 1
TRAIN := $(BIN)/clubs-sim train --variety 30 --seed $(SEED) --force
TRAIN_ON := $(BIN)/clubs-sim train --variety 10 --seed $(SEED) --force --start strong
DIRTY := clubs_sim/dirty_clubs/players/weights
CLUBS := clubs_sim/clubs/players/weights
NO_TRICK := --game dirty-clubs --set no_trick_penalty=5

weights: $(VENV)/.installed
	$(TRAIN) --game dirty-clubs --start nothing --hands 2M --out $(DIRTY)/4.npz
	$(TRAIN) $(NO_TRICK) --start $(DIRTY)/4.npz --hands 1.5M --out $(DIRTY)/4-no-trick.npz
	$(TRAIN) --rules euchre-deck --start $(DIRTY)/4-no-trick.npz --hands 1.5M --out $(DIRTY)/euchre-deck.npz
	set -e; for n in 3 5 6; do \
	  $(TRAIN) --game dirty-clubs --players $$n --start $(DIRTY)/4.npz --hands 1M --out $(DIRTY)/$$n.npz; \
	  $(TRAIN) $(NO_TRICK) --players $$n --start $(DIRTY)/4-no-trick.npz --hands 1.2M --out $(DIRTY)/$$n-no-trick.npz; \
	done
	$(TRAIN) --game clubs --start nothing --hands 1.5M --out $(CLUBS)/4.npz
	$(TRAIN) --game clubs --players 3 --start $(CLUBS)/4.npz --hands 1M --out $(CLUBS)/3.npz
	$(TRAIN) --game clubs --players 5 --start $(CLUBS)/4.npz --hands 800k --out $(CLUBS)/5.npz
	$(TRAIN) --game clubs --set partners=true --start $(CLUBS)/4.npz --hands 1M --out $(CLUBS)/partners.npz
	$(TRAIN) --rules honest-bids --start $(CLUBS)/4.npz --hands 800k --out $(CLUBS)/honest-bids.npz
	$(TRAIN_ON) $(NO_TRICK) --players 3 --hands 4M --out $(DIRTY)/3-no-trick.npz
	$(TRAIN_ON) --rules euchre-deck --hands 2.5M --out $(DIRTY)/euchre-deck.npz
	$(TRAIN_ON) --game clubs --hands 2.5M --out $(CLUBS)/4.npz
	$(TRAIN_ON) --game clubs --set partners=true --hands 2.5M --out $(CLUBS)/partners.npz
	$(BIN)/python -m analysis.win_chances

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.installed
