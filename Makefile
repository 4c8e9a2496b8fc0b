PYTHON ?= python3
BIN := .venv/bin
RUN_STAMP := .venv/.run-installed
DEV_STAMP := .venv/.dev-installed
FUZZER := .venv/fuzzer/bin/schemathesis
NODE_STAMP := node_modules/.package-lock.json
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile --quiet --universal --no-annotate --python-version 3.11 --custom-compile-command "make lock"

.PHONY: run install ui test lint lint-python lint-ui format lock bench chaos

# Serves on 127.0.0.1:8000. For another port: make run PORT=8001
run: $(RUN_STAMP) ui
	@exec $(BIN)/flowyard serve $(if $(PORT),--port $(PORT))

install: $(DEV_STAMP) $(FUZZER) ui

ui: | $(BIN)/python
	@$(BIN)/python scripts/build_ui.py

test: lint $(FUZZER)
	$(BIN)/pytest --numprocesses auto --dist loadfile

# Needs what the tests need. docs/performance.md lists the other benchmarks.
bench: install
	$(PIP_INSTALL) --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(OPTIONS)

# 10,000 runs under 300 faults. docs/guarantees.md has the method. For other options: make chaos OPTIONS="--seed 2"
chaos: install
	$(BIN)/python -m tests.chaos $(OPTIONS)

lint: lint-python lint-ui

lint-ui: $(NODE_STAMP) | $(BIN)/python
	@$(BIN)/python scripts/build_ui.py
	npm run --silent check

lint-python: $(DEV_STAMP)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

format: $(DEV_STAMP) $(NODE_STAMP)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	npm run --silent format

# After a change to the dependencies in pyproject.toml.
lock: $(DEV_STAMP)
	$(COMPILE) pyproject.toml --output-file requirements/run.txt
	$(COMPILE) pyproject.toml --all-extras --constraints requirements/run.txt --output-file requirements/dev.txt
	echo schemathesis | $(COMPILE) - --output-file requirements/fuzzer.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Flowyard needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(RUN_STAMP): pyproject.toml requirements/run.txt | $(BIN)/python
	$(PIP_INSTALL) --requirement requirements/run.txt --editable .
	@touch $@

$(DEV_STAMP): $(RUN_STAMP) requirements/dev.txt
	$(PIP_INSTALL) --requirement requirements/dev.txt
	@touch $@

# Apart from the rest, since it needs an older jsonschema-rs than Flowyard does.
$(FUZZER): requirements/fuzzer.txt | $(DEV_STAMP)
	$(PYTHON) -m venv --without-pip .venv/fuzzer
	$(BIN)/python -m pip --python .venv/fuzzer install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(NODE_STAMP): package-lock.json
	npm ci
