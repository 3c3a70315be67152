PYTHON ?= python3
GUM ?= gum
ONTOGUM ?= ontogum
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo install install-all test test-slow lint format model

demo: install
	$(BIN)/corefinery run

install: .venv/.installed

# The extras bring PyTorch, which only the slow tests and the type check need.
install-all: .venv/.installed-all

test: install
	$(BIN)/pytest -m "not slow"

# Some quick speech tests need an extra, so `make test` may have skipped them.
test-slow: install-all
	$(BIN)/pytest -m slow
	$(BIN)/pytest -m "not slow" tests/speech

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/.installed-all: .venv/.installed
	$(INSTALL) --editable ".[dev,speech,stanza]"
	touch $@
