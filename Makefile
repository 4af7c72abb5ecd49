# `make help` lists the targets. Each one sets up .venv first if it must.
PYTHON ?= python3
# Add deep for the methods that need PyTorch, whose tests skip without it.
EXTRAS ?= dev,docs,omics
BIN := .venv/bin
INSTALLED := .venv/.installed-$(EXTRAS)
RUN := $(BIN)/mvsub-run
PRESET = $(if $(REPEATS),repeats=$(REPEATS)) $(ARGS)
PRESET_TARGETS := $(addprefix reproduce-,table1 table2 figure2 figure3 figure4 smcc auto)
RAW_TARGETS := reproduce-table1-raw reproduce-table2-raw
BENCHMARKS := benchmark $(addprefix benchmark-,missing two-views classify more dirty deep) order-audit
PYTEST_FLAGS := --numprocesses=auto --maxprocesses=4

.DEFAULT_GOAL := help
.PHONY: help install demo test test-quick test-lowest lint docs bench reproduce-ablation reproduce-walk reproduce-dss-msc $(PRESET_TARGETS) $(RAW_TARGETS) $(BENCHMARKS)

help:
	@echo "make demo                IMSL beside k-NN on embedded data; needs no download"
	@echo "make install             set up .venv, with mvsub and mvsub-run in .venv/bin"
	@echo "make test | lint         the tests | ruff, mypy and the layers' import rules"
	@echo "make test-quick          the tests that are not marked slow"
	@echo "make test-lowest         the tests, on the lowest declared version of each dependency"
	@echo "make docs                the manual and the API reference as a site, in outputs/site"
	@echo "make bench               speed and memory, beside literal solvers and other libraries"
	@echo "make reproduce-table1    also -table2, -table1-raw, -table2-raw, -walk, -figure2, -figure3,"
	@echo "                         -figure4, -ablation (all IMSL), -smcc, -dss-msc and -auto;"
	@echo "                         each takes REPEATS=n and ARGS='key=value'"
	@echo "make benchmark           clustering on 17 sets; also benchmark-missing, -two-views, -classify,"
	@echo "                         -more, -dirty, -deep (needs EXTRAS=dev,deep) and order-audit"

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_FLAGS) --editable ".[$(EXTRAS)]"
	@touch $@

install: $(INSTALLED)

demo: install
	$(RUN) -m dataset=digit_poses method=imsl,knn output_dir=outputs/demo
	@echo "A plain control often beats a published method, as here. See docs/results/imsl.md."

test: install
	$(BIN)/pytest $(PYTEST_FLAGS) $(ARGS)

test-quick: install
	$(BIN)/pytest $(PYTEST_FLAGS) -m "not slow" $(ARGS)

# pip cannot ask for the lowest versions, and uv can.
.venv-lowest/.installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/python -m pip install --quiet --disable-pip-version-check uv
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable ".[dev,omics]"
	@touch $@

test-lowest: .venv-lowest/.installed
	.venv-lowest/bin/pytest $(PYTEST_FLAGS) $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/mkdocs build --strict --config-file scripts/mkdocs.yml

# The libraries that the benchmark compares with. mvlearn's pins would not resolve beside the others.
# The comparison reads iMML's private functions, hence the exact versions.
.venv-peers/.installed: Makefile
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --disable-pip-version-check graphlearning annoy imml==0.6.0 snfpy==0.2.2 seaborn
	.venv-peers/bin/python -m pip install --quiet --disable-pip-version-check --no-deps mvlearn==0.5.0
	@touch $@

bench: install .venv-peers/.installed
	$(BIN)/python scripts/bench.py $(ARGS)

$(PRESET_TARGETS): reproduce-%: install
	$(RUN) experiment=$* $(PRESET)

$(RAW_TARGETS): reproduce-%-raw: install
	$(RUN) experiment=$*_raw $(PRESET)

reproduce-walk: install
	$(RUN) experiment=imsl_walk $(PRESET)

reproduce-ablation: install
	$(RUN) experiment=imsl_ablation $(PRESET)

reproduce-dss-msc: install
	$(RUN) experiment=dss_msc $(PRESET)

$(BENCHMARKS): install
	$(RUN) experiment=$(subst -,_,$@) $(PRESET)
