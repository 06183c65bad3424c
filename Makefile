PYTHON ?= python3
BIN := .venv/bin
export PYTHON
# The tests start Python hundreds of times, and each start would compile everything again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve quick test lint lint-python format messages simulate chaos bench bench-capacity bench-instructions bench-python pins pictures

serve: .venv/runtime
	@exec $(BIN)/noughts serve $(ARGS)

quick: lint-python
	$(BIN)/pytest -q -n 2 -m "not lab and not slow" $(QUICK) $(ARGS)
QUICK := $(addprefix tests/,game protocol rooms tournaments node cli test_*.py)

test: lint
	@scripts/need redis-server gcc openssl chromium-headless-shell haproxy nginx systemd-analyze prometheus faketime firefox-esr WebKitWebDriver Xvfb
	$(BIN)/pytest -n 4 --maxschedchunk 1 $(ARGS)

lint-python: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m scripts.messages --check

lint: lint-python node_modules/.installed
	node_modules/.bin/biome check --error-on-warnings
	$(BIN)/python -c 'from noughts.protocol.asyncapi import document; print(document("").decode())' \
		| node scripts/wire-types.js > server/noughts/web/net/wire.d.ts
	node_modules/.bin/tsc

format: .venv/dev node_modules/.installed
	$(BIN)/ruff format .
	node_modules/.bin/biome check --write

messages: .venv/dev
	$(BIN)/python -m scripts.messages --new "$(NEW)"

simulate: .venv/dev
	$(BIN)/python -m tests.simulator $(ARGS)

chaos: .venv/dev
	@scripts/need redis-server
	$(BIN)/python -m tests.chaos $(ARGS)

bench: $(if $(NOUGHTS),,.venv/runtime)
	@scripts/need redis-server
	@NOUGHTS="$(or $(NOUGHTS),$(CURDIR)/$(BIN)/noughts)" bench/run $(ARGS)

bench-capacity:
	@$(MAKE) --no-print-directory bench ARGS="--capacity $(ARGS)"

bench-instructions:
	@scripts/need valgrind
	@$(MAKE) --no-print-directory bench ARGS="--instructions $(ARGS)"

# The benchmarks that are written in Python.
bench-python: .venv/dev
	@scripts/need redis-server
	@$(if $(filter library,$(SUITE)),$(BIN)/pip install -q --disable-pip-version-check open_spiel==2.0.2)
	@$(BIN)/python -m bench.$(or $(SUITE),$(error Give SUITE=library, faults, one_redis or rank)) $(ARGS)

pictures: .venv/dev
	@scripts/need chromium
	$(BIN)/python -m scripts.pictures

pins: .venv/dev
	$(BIN)/uv pip compile -q pyproject.toml --extra dev $(PIN) -o requirements-dev.txt $(ARGS)
	$(BIN)/uv pip compile -q pyproject.toml -c requirements-dev.txt $(PIN) -o requirements.txt $(ARGS)
PIN := --universal --python-version 3.11 --no-header --no-annotate

.venv/runtime: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("noughts needs Python 3.11 or later: make PYTHON=python3.11")'
	@scripts/need venv
	@echo "Setting up .venv ..." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install -q --disable-pip-version-check -r requirements.txt -e .
	@$(BIN)/python -m compileall -q server client_cli
	@touch $@

.venv/dev: .venv/runtime requirements-dev.txt
	@$(BIN)/pip install -q --disable-pip-version-check -r requirements-dev.txt
	@touch $@

node_modules/.installed: package.json
	@scripts/need npm
	npm install --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@
