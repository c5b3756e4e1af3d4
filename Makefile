# Each target does its own set-up, in .venv. It needs Python 3.11 or later.
PYTHON ?= python3
BIN = .venv/bin
# A change to one of these needs a new install, which also compiles the kernel where there is a compiler.
INSTALLED = pyproject.toml requirements.txt $(wildcard caes_spiders/kernel/*.p[xy][ix]) \
	$(shell grep -rl --include='*.py' '^from caes_spiders.kernel.typed' caes_spiders)

.PHONY: demo test check reference benchmark

demo: .venv/.product
	$(BIN)/caes crawl phone --engine demo --output demo.jsonl

test: .venv/.development
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

check: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/.product
	$(BIN)/python -m docs.reference.generate

benchmark: .venv/.development
	$(if $(CORPUS),,$(error Name the folder of labelled pages: make benchmark CORPUS=FOLDER))
	$(BIN)/python -m benchmarks.quality $(CORPUS) --jobs 2
	$(BIN)/python -m benchmarks.speed $(CORPUS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: $(INSTALLED) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.development: $(INSTALLED) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.product
