# Installing and packaging. Programs find PREFIX/share/diadem from their own place, so an install can be moved.
.PHONY: install uninstall dist deb portable reference deps-packages test-packages

PREFIX ?= /usr/local
TARGET = $(DESTDIR)$(PREFIX)
DESCRIBE = PATH="$(abspath $(BIN)):$$PATH" packaging/describe.sh
RELEASE := diadem-$(VERSION)

# Named one by one, so that neither imported weights nor what a run left behind are installed.
SHARED_FILES = $(wildcard models/*.py models/*.sha256 models/contigs/*.safetensors models/*.md) \
	$(wildcard $(addprefix workflows/nextflow/,*.nf *.config *.json assets/* conf/* subworkflows/*)) \
	$(wildcard $(addprefix workflows/snakemake/,.*.yml config/* workflow/Snakefile workflow/*/*.smk workflow/*/*.yaml)) \
	$(wildcard workflows/snakemake/profiles/*/*.yaml) $(shell find workflows/nextflow/modules examples -type f)
SHARED_SCRIPTS = $(wildcard workflows/snakemake/profiles/*/*.sh)

install: all
	rm -rf $(BUILD)/man
	$(DESCRIBE) man $(BUILD)/man
	install -D -t "$(TARGET)/bin" $(PROGRAMS)
	$(if $(GPU_LIBRARIES),install -m 644 -t "$(TARGET)/bin" $(GPU_LIBRARIES))
	@for file in $(SHARED_FILES); do install -D -m 644 "$$file" "$(TARGET)/share/diadem/$$file" || exit; done
	@for file in $(SHARED_SCRIPTS); do install -D "$$file" "$(TARGET)/share/diadem/$$file" || exit; done
	install -D -m 644 -t "$(TARGET)/share/man/man1" $(BUILD)/man/*.1
	install -D -m 644 -t "$(TARGET)/share/doc/diadem" LICENSE $(wildcard *.md)
	install -D -m 644 -t "$(TARGET)/share/doc/diadem/docs" $(wildcard docs/*.*)
	install -D -m 644 packaging/completion.bash "$(TARGET)/share/bash-completion/completions/diadem"

# Weights that were imported into share/diadem stay.
uninstall:
	cd "$(TARGET)" && rm -f $(addprefix bin/,$(notdir $(PROGRAMS) $(CUDA_LIBRARY))) share/man/man1/diadem.1 share/man/man1/diadem-*.1 \
		share/bash-completion/completions/diadem
	@cd "$(TARGET)/share/diadem" && rm -f $(SHARED_FILES) $(SHARED_SCRIPTS)
	rm -rf "$(TARGET)/share/doc/diadem"
	find "$(TARGET)/share/diadem" -type d -empty -delete

reference: all
	$(DESCRIBE) markdown >$(BUILD)/commands.md
	mv $(BUILD)/commands.md docs/commands.md

# An install with every library that it loads, glibc included.
PORTABLE = $(RELEASE)-linux-$(shell uname -m)
portable: all
	rm -rf $(BUILD)/portable
	$(MAKE) install CUDA= DESTDIR= PREFIX=$(BUILD)/portable/$(PORTABLE)
	packaging/portable.sh $(BUILD)/portable/$(PORTABLE) "$$($(CC) -print-file-name=libopenblas.so.0)"
	tar -czf $(BUILD)/$(PORTABLE).tar.gz --owner=0 --group=0 -C $(BUILD)/portable $(PORTABLE)
	rm -rf $(BUILD)/portable

# Both hold the last commit, not the working files.
dist:
	mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD

deb: dist
	rm -rf $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar -xf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)/deb
	cd $(BUILD)/deb/$(RELEASE) && cp -r packaging/debian . && cp LICENSE debian/copyright && \
		env -u MAKEFLAGS -u BUILD -u BIN dpkg-buildpackage -b -uc
	rm -rf $(BUILD)/deb/$(RELEASE)

deps-packages: deps-test
	$(call apt_install,deps/packages-apt.txt)

test-packages:
	$(TEST_ENV) tests/run $(wildcard tests/packaging/*.bats)
