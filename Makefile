PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Dozens of tests start a Python, and each would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run web test lint reports benchmarks weights

run: $(VENV)/.installed
	$(BIN)/clubs-sim --hands 1e7

web: $(VENV)/.installed
	$(BIN)/clubs-sim web

# The tests fill the cores already, and idle BLAS threads would spin on them.
test: $(VENV)/.installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -rfEs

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
TRAINER := OPENBLAS_NUM_THREADS=1 $(BIN)/clubs-sim train --seed $(SEED) --threads 1 --force
TRAIN := $(TRAINER) --variety 20
# Where the deck is short and bluffs count most, a player goes on with twice the units.
WIDEN := $(TRAINER) --variety 10 --width 32 --hands 8M
DIRTY := clubs_sim/dirty_clubs/players/weights
CLUBS := clubs_sim/clubs/players/weights
BUCK := clubs_sim/buck_euchre/players/weights
NO_TRICK := --game dirty-clubs --set no_trick_penalty=5
SIZES := 3 5 6

# Each player trains on one core, so give make as many --jobs as there are cores.
weights: clubs-3 clubs-5 clubs-partners clubs-honest-bids $(SIZES:%=dirty-%) $(SIZES:%=no-trick-%) \
  wide-euchre-deck wide-no-trick-3 buck-3
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m analysis.win_chances

clubs-4: $(VENV)/.installed
	$(TRAIN) --game clubs --start nothing --hands 36M --out $(CLUBS)/4.npz

clubs-3 clubs-5: clubs-%: clubs-4
	$(TRAIN) --game clubs --players $* --start $(CLUBS)/4.npz --hands 6M --out $(CLUBS)/$*.npz

clubs-partners: clubs-4
	$(TRAIN) --game clubs --set partners=true --start $(CLUBS)/4.npz --hands 8M --out $(CLUBS)/partners.npz

clubs-honest-bids: clubs-4
	$(TRAIN) --rules honest-bids --start $(CLUBS)/4.npz --hands 5M --out $(CLUBS)/honest-bids.npz

dirty-4: $(VENV)/.installed
	$(TRAIN) --game dirty-clubs --start nothing --hands 10M --out $(DIRTY)/4.npz

no-trick-4: $(VENV)/.installed
	$(TRAIN) $(NO_TRICK) --start nothing --hands 14M --out $(DIRTY)/4-no-trick.npz

euchre-deck: no-trick-4
	$(TRAIN) --rules euchre-deck --start $(DIRTY)/4-no-trick.npz --hands 10M --out $(DIRTY)/euchre-deck.npz

$(SIZES:%=dirty-%): dirty-%: dirty-4
	$(TRAIN) --game dirty-clubs --players $* --start $(DIRTY)/4.npz --hands 5M --out $(DIRTY)/$*.npz

$(SIZES:%=no-trick-%): no-trick-%: no-trick-4
	$(TRAIN) $(NO_TRICK) --players $* --start $(DIRTY)/4-no-trick.npz --hands 8M --out $(DIRTY)/$*-no-trick.npz

wide-euchre-deck: euchre-deck
	$(WIDEN) --rules euchre-deck --start $(DIRTY)/euchre-deck.npz --out $(DIRTY)/euchre-deck.npz

wide-no-trick-3: no-trick-3
	$(WIDEN) $(NO_TRICK) --players 3 --start $(DIRTY)/3-no-trick.npz --out $(DIRTY)/3-no-trick.npz

buck-4: $(VENV)/.installed
	$(TRAINER) --variety 15 --game buck-euchre --start nothing --width 32 --hands 40M --out $(BUCK)/4.npz

buck-3: buck-4
	$(TRAINER) --variety 15 --game buck-euchre --players 3 --start $(BUCK)/4.npz --hands 12M --out $(BUCK)/3.npz

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	touch $@ $(VENV)/.installed
