PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO := _build/demo

.PHONY: all test lint-js bench pin

all: $(INSTALLED)
	$(BIN)/course build
	rm -rf $(DEMO)
	$(BIN)/python -m tools.cohort $(DEMO)
	$(BIN)/course grade blatt1 $(DEMO)/download.zip --worksheet $(DEMO)/bewertungen.csv --out $(DEMO)/results \
		$$([ "$$(uname)" = Linux ] || echo --no-sandbox) $(GRADE_FLAGS)
	@echo
	@echo "Book:      _build/html/index.html"
	@echo "Grades:    $(DEMO)/results/grades.csv (a made-up cohort)"
	@echo "Feedback:  $(DEMO)/results/feedback/"
	@echo "Report:    $(DEMO)/results/report.html"

test: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest --nbval --numprocesses auto --maxprocesses 4 --dist loadscope

lint-js:
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings

bench: export PYTHONPATH = .
bench: $(INSTALLED)
	$(BIN)/python benchmarks/metrics.py
	$(BIN)/python benchmarks/report_speed.py
	$(BIN)/python benchmarks/report_coverage.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/diagnosis.py
	$(BIN)/python benchmarks/fairness.py
	$(BIN)/python benchmarks/copying.py

pin:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
