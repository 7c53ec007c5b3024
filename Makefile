# Each tools/NAME/main.c becomes bin/diadem-NAME. Everything else is one archive, from which each takes what it uses.
VERSION := 0.1.0

BUILD ?= build
BIN ?= bin
DEPS ?= .deps
VENV := $(DEPS)/venv
DATA ?= ../shared/data
CFLAGS ?= -O3 -g

# These are looked up late, so that `make deps all` sees what it has just installed.
# OpenBLAS is not linked: lib/math/gemm.c loads it when it is needed.
LIBRARIES := htslib libisal jansson zlib
LIBRARY_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) openblas))
LIBRARY_LIBS = $(shell pkg-config --libs $(LIBRARIES)) -ldnnl -lgomp -ldl -lm

# Float operations are neither fused nor reordered, so that every instruction set gives the same bits.
LANGUAGE = -std=c11 -D_GNU_SOURCE -DDIADEM_VERSION='"$(VERSION)"' -I. $(LIBRARY_CFLAGS) -pthread \
	-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow

MAINS := $(wildcard tools/*/main.c)
SOURCES := $(filter-out $(MAINS),$(wildcard lib/*/*.c lib/*/*/*.c tools/*/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
PROGRAMS := $(BIN)/diadem $(filter-out %-diadem,$(MAINS:tools/%/main.c=$(BIN)/diadem-%))
ARCHIVE := $(BUILD)/libdiadem.a
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed $(LIBRARY_LIBS)

.PHONY: all clean demo
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(WERROR) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(SOURCES:%.c=$(BUILD)/%.o)
	rm -f $@
	$(AR) qcs $@ $^

$(BIN)/diadem: $(BUILD)/tools/diadem/main.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(BIN)/diadem-%: $(BUILD)/tools/%/main.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(UNIT_TESTS): %: %.o $(ARCHIVE)
	$(LINK)

clean:
	rm -rf $(BUILD) $(BIN)

include $(sort $(wildcard mk/*.mk))
-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)

# `make deps demo` must install before it compiles, even under -j.
ifneq ($(filter deps deps-%,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
