PYTHON ?= python3
GUM ?= gum
ONTOGUM ?= ontogum
LITBANK ?= litbank
# The text that models label for the neural ones, and the dev and test sets that it must not overlap.
ALLSIDES ?= allsides
SLATE ?= slate
WIKIPEDIA ?= wikipedia
HELD_OUT ?= held-out/*
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
TEACHING_TEXT = $(BIN)/python -m corefinery.training.bundled.teaching_text \
	--held-out $(HELD_OUT) --allsides $(ALLSIDES) --slate $(SLATE) --wikipedia $(WIKIPEDIA) \
	--reuters reuters-21578 --litbank $(LITBANK) --ontogum $(ONTOGUM)
DISTIL = $(BIN)/corefinery distil --annotated $(ONTOGUM) --auxiliary $(GUM)
# Two processes, each with a Prefect server and a Dask cluster. A file's tests stay together.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo install install-all test test-slow lint format model accurate-model fast-model \
	apposition-forests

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

accurate-model: build/frozen
	$(TEACHING_TEXT) build/unused.jsonl --supplement build/first-labelled.jsonl --words 460000
	$(BIN)/python -m corefinery.training.bundled.teacher build/frozen \
		corefinery/data/models/accurate --annotated $(ONTOGUM) --auxiliary $(GUM) \
		--supplement build/first-labelled.jsonl --checkpoint build/teacher.safetensors

fast-model: build/frozen
	$(TEACHING_TEXT) build/first.jsonl --words 376600
	$(DISTIL) build/first.jsonl --teacher build/frozen --output build/first-student
	$(TEACHING_TEXT) build/second.jsonl --supplement build/labelled.jsonl --words 920000
	$(DISTIL) build/second.jsonl --supplement build/labelled.jsonl --passes 1 --gold-passes 1 \
		--start-from build/first-student --output build/second-student
	$(TEACHING_TEXT) build/third.jsonl --supplement build/labelled.jsonl --words 1780000
	$(DISTIL) build/third.jsonl --supplement build/labelled.jsonl --passes 1 \
		--start-from build/second-student --output build/third-student
	$(TEACHING_TEXT) build/all.jsonl --supplement build/labelled.jsonl --words 3100000 \
		--appositions build/appositions.jsonl
	grep --invert-match --fixed-strings --line-regexp --file build/third.jsonl build/all.jsonl \
		> build/fourth.jsonl
	$(DISTIL) build/fourth.jsonl --appositions build/appositions.jsonl --passes 1 --gold-passes 2 \
		--start-from build/third-student --output build/fourth-student
	$(BIN)/python -m corefinery.training.bundled.apposition_network build/fourth-student \
		corefinery/data/models/fast --appositions build/appositions.jsonl --gold $(GUM)

apposition-forests: install
	$(TEACHING_TEXT) build/all.jsonl --supplement build/labelled.jsonl --words 3100000
	head --lines 2000 build/all.jsonl > build/text.jsonl
	$(BIN)/python -m corefinery.training.bundled.written_detector $(GUM) reuters-21578 \
		build/text.jsonl

# The network of `accurate` over an encoder without adapters.
build/frozen: | install-all
	$(BIN)/corefinery train $(LITBANK) --resolver neural --output build/litbank
	$(BIN)/corefinery train $(ONTOGUM) --auxiliary $(GUM) --resolver neural \
		--start-from build/litbank --output $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/.installed-all: .venv/.installed
	$(INSTALL) --editable ".[dev,neural,speech,stanza]"
	touch $@
