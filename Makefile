# Each target installs what it needs into .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable
export LITELLM_LOCAL_MODEL_COST_MAP := True
# Packages are installed uncompiled, which is quicker. With this set, every process would compile DSPy again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint reference cassettes

demo: .venv/.local  ## Learn from a generated toy with two small local models; needs no key
	@echo "A toy: generated tickets whose teams are arbitrary, and real but tiny local models."
	$(BIN)/fgt learn examples/tickets.csv --test examples/tickets-test.csv --out runs/demo \
		--task "Route the help-desk ticket to a team: Falcon, Otter, Maple, Comet, Granite or Willow." \
		--model local/google/flan-t5-base --teacher local/HuggingFaceTB/SmolLM2-360M-Instruct

test: .venv/.dev  ## The offline tests: no network and no model
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

test-slow: .venv/.dev .venv/.local  ## Real local models, two browsers, fresh installs and the docs' commands
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile -m "model or browser or install or docs" \
		$$(grep -rlE "mark\.(model|browser|install|docs)" tests --include="test_*.py")

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/.dev  ## Write docs/commands.md from --help
	$(BIN)/python -m tests.reference

cassettes: .venv/.dev .venv/.local  ## Record cassettes/ again from a real model on loopback
	$(INSTALL) . "transformers[serving]"
	$(BIN)/python cassettes/record.py
	$(BIN)/python cassettes/record_triage.py
	$(BIN)/python -m tests.notebook

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed, as in: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	@touch $@
