# libFuzzer on the parsers. `make fuzz FUZZ=tables FUZZ_SECONDS=60` runs one target for a minute. What it learns, and any
# input that fails, stays under build/fuzz. To see a failure again, give its input to the target in build/fuzz/seeds/files.
.PHONY: deps-fuzz fuzz fuzzers

FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_WRAPPED := fatal

deps-fuzz: deps-test
	$(call apt_install,deps/fuzz-apt.txt)

$(BUILD)/tests/fuzz/model: FUZZ_WRAPPED += model_tensor model_tensor_unverified
$(FUZZ:%=$(BUILD)/tests/fuzz/%): %: %.o $(ARCHIVE)
	$(LINK) -fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%)

fuzzers:
	$(MAKE) $(FUZZ:%=$(FUZZ_BUILD)/tests/fuzz/%) BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS="-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -Wno-pass-failed"

fuzz: all fuzzers
	for name in $(FUZZ); do $(TEST_ENV) tests/fuzz/run.sh $$name $(FUZZ_BUILD) $(FUZZ_SECONDS) || exit; done
