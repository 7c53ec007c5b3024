# Tests, linters and benchmarks.
.PHONY: test test-programs sanitized-programs test-peers sanitize races lint format bench plots

# Files run side by side, so the longest come first.
TESTS ?= $(wildcard tests/workflow*.bats) $(filter-out tests/workflow%,$(wildcard tests/*.bats))
TEST_JOBS ?= 3
PEER_TESTS ?= $(wildcard tests/peers/*.bats)
TEST_ENV = PATH="$(abspath $(BIN)):$(abspath $(VENV))/bin:$$PATH" DIADEM_BUILD="$(abspath $(BUILD))" \
	DIADEM_DEPS="$(abspath $(DEPS))"

.PHONY: have-test-tools
have-test-tools:
	@command -v bats >/dev/null || { echo 'The test tools are not installed: run "make deps test".' >&2; exit 1; }

test-programs: all $(UNIT_TESTS)

test: have-test-tools test-programs
	$(TEST_ENV) tests/run $(if $(filter-out 1,$(TEST_JOBS)),--jobs $(TEST_JOBS) --no-parallelize-within-files) \
		$(if $(DIADEM_SANITIZED),--filter-tags '!unsanitized') $(TESTS)

test-peers: all
	$(TEST_ENV) tests/run $(PEER_TESTS)

# The same tests on a second build. A finding exits with status 99, which no test expects.
# Left out: tests of engines and packages, which run the same code again, and those under a memory cap, where ASan cannot start.
# So are slow tests with the tag `unsanitized`, which judge what is learnt, or another program, by code that other tests run.
UNSANITIZED_TESTS := tests/workflow% tests/install% tests/tutorials.bats tests/limits.bats
SANITIZERS := address,undefined
# $(call make_with,FOLDER,SANITIZERS,GOAL)
define make_with
	mkdir -p $(BUILD)/$(1)
	ln -sfn $(CURDIR)/models $(BUILD)/$(1)/models
	+ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
		TSAN_OPTIONS=exitcode=99:halt_on_error=1 DIADEM_SANITIZED=1 $(MAKE) $(3) BUILD=$(BUILD)/$(1) BIN=$(BUILD)/$(1)/bin \
		CFLAGS="-O2 -g1 -fsanitize=$(2) -fno-sanitize-recover=all -fno-omit-frame-pointer"
endef

sanitize:
	$(call make_with,sanitize,$(SANITIZERS),test TESTS="$(filter-out $(UNSANITIZED_TESTS),$(TESTS))")

RACE_TESTS ?= tests/pipeline.bats
races:
	$(call make_with,races,thread,test TESTS="$(RACE_TESTS)")

sanitized-programs:
	$(call make_with,sanitize,$(SANITIZERS),test-programs)
	$(call make_with,races,thread,test-programs)

FILES ?= $(shell git ls-files --cached --others --exclude-standard)
C_FILES = $(filter %.c %.h %.cu %.cuh,$(FILES))
SHELL_FILES = $(filter %.sh %.bash %.bats .ci/run tests/run,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
on_each = printf '%s\n' $(1) | xargs -r

lint:
	@tests/lint_layout.sh
	@$(call on_each,$(C_FILES)) clang-format --dry-run -Werror
	@$(call on_each,$(SHELL_FILES)) shellcheck -x
	@$(call on_each,$(PYTHON_FILES)) $(VENV)/bin/ruff check -q
	@$(call on_each,$(PYTHON_FILES)) $(VENV)/bin/ruff format -q --check
	@$(call on_each,$(filter-out tests/%,$(PYTHON_FILES))) $(VENV)/bin/mypy --no-error-summary
	@$(call on_each,$(filter %.c,$(FILES))) -P "$$(nproc)" -I{} clang-tidy --quiet {} -- $(LANGUAGE) -Werror -fno-caret-diagnostics

format:
	@$(call on_each,$(C_FILES)) clang-format -i
	@$(call on_each,$(PYTHON_FILES)) $(VENV)/bin/ruff format -q

BENCH ?= $(filter-out $(if $(GPU_LIBRARIES),,gpu),$(patsubst bench/bench_%.py,%,$(wildcard bench/bench_*.py)))
bench: all
	for name in $(BENCH); do \
		$(TEST_ENV) PYTHONPATH=models python bench/bench_$$name.py --data $(DATA) --work $(BUILD)/bench $(ONLY:%=--only %) || exit; \
	done

plots:
	$(VENV)/bin/python bench/plots.py
