PYTHON ?= python3
BIN = .venv/bin

.PHONY: league ladder test test-quick test-windows lint bench

league: .venv/has-arena
	$(BIN)/arena run configs/league.yaml

ladder: .venv/has-serve
	@[ -d reports/ladder/ladder ] || $(BIN)/arena invite configs/ladder.yaml Organiser --organiser
	$(BIN)/arena serve configs/ladder.yaml

test: .venv/has-test
	$(BIN)/pytest -n auto --ignore tests/windows

test-quick: .venv/has-test
	$(BIN)/pytest -n auto --ignore tests/windows -m 'not processes'

# This needs Wine and micromamba. What they install is kept in .windows, or in $ARENA_WINDOWS.
test-windows: .venv/has-test
	$(BIN)/python -m tests.windows.wine
	$(BIN)/pytest -n auto tests/windows

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows --follow-imports silent --exclude arena/server arena
	$(BIN)/lint-imports

bench: .venv/has-test
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "arena needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-arena: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-serve: .venv/has-arena
	$(BIN)/pip install --quiet --editable '.[serve]'
	@touch $@

# OpenSpiel, which PettingZoo's classic games need too, has no wheel for some systems. The tests of
# both then skip. So do Kaggle's, whose libraries are huge, unless .ci/run has installed them.
.venv/has-test: .venv/has-arena
	$(BIN)/pip install --quiet --editable '.[test,dask,chess,serve,llm]'
	-$(BIN)/pip install --quiet --only-binary open_spiel --editable '.[openspiel,pettingzoo]' mpe2
	@touch $@

.venv/has-lint: .venv/has-test
	$(BIN)/pip install --quiet --editable '.[lint]'
	@touch $@
