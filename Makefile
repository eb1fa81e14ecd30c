PYTHON ?= python3
BIN := .venv/bin

.PHONY: install app lab test test-browser test-notebooks lint docs

install: .venv/installed

app: .venv/installed
	$(BIN)/coco app

lab: .venv/installed
	$(BIN)/jupyter lab notebooks

test: .venv/installed-dev
	$(BIN)/pytest

test-browser: .venv/installed-dev
	$(BIN)/pytest -m browser tests/browser

test-notebooks: .venv/installed-dev
	$(BIN)/pytest -m notebooks tests/test_notebooks.py tests/test_project.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: .venv/installed
	$(BIN)/python docs/make_api.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else \
		"Coco needs Python 3.11 to 3.13. Name one: make PYTHON=python3.13 ...")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	@touch .venv/installed $@
