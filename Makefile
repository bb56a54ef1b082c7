PYTHON ?= python3
EXTRAS ?= dev
TORCH ?= torch==2.13.0
PYTEST ?= -ra --numprocesses auto --maxprocesses 4 --dist worksteal
BIN := .venv/bin
DEMO := build/demo
LOWEST := build/lowest
comma := ,
TESTING := .venv/installed-$(subst $(comma),-,$(EXTRAS))

.PHONY: demo test test-lowest lint

demo: .venv/installed
	@mkdir -p $(DEMO)
	echo "Marie Curie was born in Warsaw." | $(BIN)/nerkit tag --format pretty
	$(BIN)/nerkit train data/sample/en-train.conll --dev data/sample/en-dev.conll -o $(DEMO)/model
	$(BIN)/nerkit eval data/sample/en-test.conll --model $(DEMO)/model
	echo "Dana Reyes left Acme Labs and moved to Oslo." | $(BIN)/nerkit tag --model $(DEMO)/model --format pretty

test: lint
	$(BIN)/pytest $(PYTEST)

# The same tests on the oldest release of each dependency that pyproject.toml allows.
test-lowest: $(TESTING)
	$(BIN)/uv venv --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --python $(LOWEST) --resolution lowest-direct --editable ".[$(EXTRAS)]"
	$(LOWEST)/bin/pytest $(PYTEST)

lint: $(TESTING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# torch goes in first and alone, so that pip takes its small CPU build wherever it has been told of one:
#   PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu make demo
.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet "$(TORCH)"
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(TESTING): .venv/installed
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	@touch $@
