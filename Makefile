PYTHON ?= python$(shell cat .python-version)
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
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	@touch .venv/installed $@
