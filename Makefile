PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO := _build/demo
WORKERS := --numprocesses auto --maxprocesses 4 --dist loadscope --no-loadscope-reorder
# Rules as units: no browser, no build of the book, no training, and one small sheet from `new` to its grade.
QUICK := $(addprefix tests/evalkit/test_,bad_input.py calibration.py curves.py metrics.py naming.py selfcheck.py splits.py) \
	$(addprefix tests/book/test_,plain.py stored.py) \
	$(addprefix tests/coursekit/,lms/downloads judge sheets/test_answers.py sheets/test_edits.py sheets/test_points.py update/test_merge.py) \
	$(addprefix tests/coursekit/test_,dates.py new.py)

.PHONY: all quick test lint pytest lint-js bench pin

all: $(INSTALLED)
	$(BIN)/course build
	rm -rf $(DEMO)
	$(BIN)/python -m tools.cohort $(DEMO)
	$(BIN)/course grade blatt1 $(DEMO)/download.zip --worksheet $(DEMO)/bewertungen.csv --out $(DEMO)/results $(GRADE_FLAGS)
	@echo
	@echo "Book:      _build/html/index.html"
	@echo "Grades:    $(DEMO)/results/grades.csv (a made-up cohort)"
	@echo "Feedback:  $(DEMO)/results/feedback/"
	@echo "Report:    $(DEMO)/results/report.html"

quick: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pytest --quiet $(WORKERS) $(QUICK)

test: lint pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Idle threads of OpenMP and OpenBLAS would spin, and take the other worker's core.
pytest: export OMP_WAIT_POLICY = passive
pytest: export OPENBLAS_THREAD_TIMEOUT = 4
pytest: $(INSTALLED)
	$(BIN)/pytest --nbval $(WORKERS) --durations 15

lint-js:
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings

bench: export PYTHONPATH = .
bench: $(INSTALLED)
	$(BIN)/python benchmarks/metrics.py
	$(BIN)/python benchmarks/report_speed.py
	$(BIN)/python benchmarks/report_coverage.py
	$(BIN)/python benchmarks/compare_speed.py
	$(BIN)/python benchmarks/compare_coverage.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/other_courses.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/diagnosis.py
	$(BIN)/python benchmarks/fairness.py
	$(BIN)/python benchmarks/instant_help.py
	$(if $(REFACTORY),$(BIN)/python benchmarks/refactory.py $(REFACTORY))
	$(BIN)/python benchmarks/browser_start.py
	$(BIN)/python benchmarks/copying.py
	$(BIN)/python benchmarks/review.py
	$(BIN)/python benchmarks/semester.py
	$(BIN)/python benchmarks/interview.py
	$(BIN)/python benchmarks/exams.py

# h5py stays free: TensorFlow's wheels ask for different ones, and uv reads only one wheel's wishes.
pin:
	uv pip compile pyproject.toml --extra dev --extra train --universal --python-version 3.11 --no-header --no-annotate \
		--no-emit-package h5py --quiet --output-file constraints.txt

# The pins are for Python 3.11 to 3.14. pip would compile on one core, and the libraries' own tests too;
# compileall fails on the few files that are for another Python.
$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev,train]' \
		$$($(BIN)/python -c 'import sys; print("--constraint constraints.txt" * (sys.version_info < (3, 15)))')
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x '/tests/' .venv/lib coursekit evalkit tools || true
	touch $@
