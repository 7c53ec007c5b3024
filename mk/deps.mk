# Installs what deps/*.txt list: Debian's packages on the system, Python's in virtual environments under .deps/.
.PHONY: deps deps-build deps-install deps-test deps-opal deps-viewers deps-lint deps-bench

SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
listed = $(sort $(shell sed 's/\x23.*//' $(1)))
apt_install = $(SUDO) apt-get update -qq && \
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(call listed,$(1))
venv_install = { test -x $(1)/bin/pip || /usr/bin/python3 -m venv $(1); } && $(1)/bin/pip install -q --no-compile -r $(2)

# `make deps GOAL...` installs only what those goals need, and compiles for them on every CPU. Alone, it prepares for
# `make test`.
OTHER_GOALS := $(filter-out deps deps-% clean,$(MAKECMDGOALS))
BEYOND_BUILDING := $(filter-out all demo demo-%,$(or $(OTHER_GOALS),test))
BEYOND_INSTALLING := $(filter-out install portable,$(BEYOND_BUILDING))
deps: deps-build $(if $(BEYOND_BUILDING),deps-install) $(if $(BEYOND_INSTALLING),deps-test)
	$(if $(OTHER_GOALS),$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j "$$(nproc)") all)

deps-build:
	$(call apt_install,deps/apt.txt)

deps-install: deps-build
	$(call apt_install,deps/install-apt.txt)

deps-test: deps-install
	$(call apt_install,deps/test-apt.txt)
	$(call venv_install,$(VENV),deps/python.txt)
	$(call venv_install,$(DEPS)/taxpasta,deps/taxpasta.txt)
	$(DEPS)/taxpasta/bin/pip install -q --no-deps taxpasta==0.7.0
	ln -sf ../../taxpasta/bin/taxpasta $(VENV)/bin/
	install deps/lefse_run.sh $(VENV)/bin/lefse_run.py
	$(MAKE) deps-engines

# OPAL pins versions that newer Pythons lack, but runs on those of deps/opal.txt.
deps-opal: deps-test
	$(call venv_install,$(DEPS)/opal,deps/opal.txt)
	$(DEPS)/opal/bin/pip install -q --no-deps cami-opal==1.0.14

# Bandage and BlobToolKit.
deps-viewers: deps-test
	$(call apt_install,deps/viewers-apt.txt)
	$(call venv_install,$(DEPS)/blobtoolkit,deps/blobtoolkit.txt)

deps-lint: deps-test
	$(call apt_install,deps/lint-apt.txt)
	$(VENV)/bin/pip install -q -r deps/lint-python.txt

deps-bench: deps-test
	$(call apt_install,deps/bench-apt.txt)
	$(VENV)/bin/pip install -q -r deps/bench-python.txt
