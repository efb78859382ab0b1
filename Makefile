PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Editors, mypy and import-linter cannot follow setuptools' package-dir, so they find the source through links.
LINKS := .venv/links

# The tests start hundreds of processes, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow check install

demo: $(INSTALLED)
	$(BIN)/kindof demo

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p kindof -m install
	$(BIN)/lint-imports --no-cache

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) install.py
	mkdir -p $(LINKS)/kindof
	for part in app assets engine jobs; do ln -sfn ../../../$$part $(LINKS)/kindof/$$part; done
	echo "$(CURDIR)/$(LINKS)" > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/kindof-links.pth"
	touch $@
