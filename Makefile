PYTHON ?= python3
GUM ?= gum
ONTOGUM ?= ontogum
LITBANK ?= litbank
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# Two processes, each with a Prefect server and a Dask cluster. A file's tests stay together.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo install install-all test test-slow lint format model accurate-model

demo: install
	$(BIN)/corefinery run

install: .venv/.installed

# The extras bring PyTorch, which only the slow tests and the type check need.
install-all: .venv/.installed-all

test: install
	$(PYTEST) -m "not slow"

test-slow: install-all
	$(PYTEST) -m "slow or extras"

lint: install-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

model: install
	$(BIN)/corefinery train $(ONTOGUM) --auxiliary $(GUM) --corpus reuters-21578 \
		--output corefinery/data/models/ranker

accurate-model: install-all
	$(BIN)/corefinery train $(LITBANK) --resolver neural --output build/litbank
	$(BIN)/corefinery train $(ONTOGUM) --auxiliary $(GUM) --resolver neural \
		--start-from build/litbank --output corefinery/data/models/accurate

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/.installed-all: .venv/.installed
	$(INSTALL) --editable ".[dev,neural,speech,stanza]"
	touch $@
