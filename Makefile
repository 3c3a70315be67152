PYTHON ?= python3
GUM ?= gum
ONTOGUM ?= ontogum
LITBANK ?= litbank
# The unlabelled text of `fast-model`, and the dev and test sets that it must not overlap.
ALLSIDES ?= allsides
SLATE ?= slate
WIKIPEDIA ?= wikipedia
HELD_OUT ?= held-out/*
WORDS ?= 376600
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# Two processes, each with a Prefect server and a Dask cluster. A file's tests stay together.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo install install-all test test-slow lint format model accurate-model fast-model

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

fast-model: install-all
	$(BIN)/python -m corefinery.training.bundled.teaching_text build/teaching.jsonl \
		--words $(WORDS) --allsides $(ALLSIDES) --slate $(SLATE) --wikipedia $(WIKIPEDIA) \
		--reuters reuters-21578 --litbank $(LITBANK) --ontogum $(ONTOGUM) --held-out $(HELD_OUT)
	$(BIN)/corefinery distil build/teaching.jsonl --annotated $(ONTOGUM) --auxiliary $(GUM) \
		--output corefinery/data/models/fast

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/.installed-all: .venv/.installed
	$(INSTALL) --editable ".[dev,neural,speech,stanza]"
	touch $@
