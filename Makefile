PYTHON ?= python3
VENV ?= .venv
CERTIFIED ?= build/coq
BIN := $(VENV)/bin

.PHONY: audit certify test lint

# Check every claim in the library.
audit: $(VENV)/.installed
	$(BIN)/regretproof check

# Have Coq check the proofs of the library, or of FILES.
certify: $(VENV)/.installed
	$(BIN)/regretproof check $(FILES) --emit-coq $(CERTIFIED) --force
	cd $(CERTIFIED) && coq_makefile -f _CoqProject -o Makefile && $(MAKE) --jobs=$$(getconf _NPROCESSORS_ONLN)

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto --dist loadfile

lint: $(VENV)/.installed-lint $(VENV)/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@ $(VENV)/.installed
