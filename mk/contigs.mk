# Tiara's published weights, the built-in contig model, and the contig demo.
.PHONY: tiara-models deps-tiara deps-rrna contig-model demo-contigs

TIARA_WHEEL := $(DEPS)/tiara-1.0.3-py3-none-any.whl
TIARA_IMPORTED := models/tiara/stage2.k7.safetensors

# The wheel is only read as an archive, so any Python may fetch it, although Tiara itself needs 3.9 or older.
$(TIARA_WHEEL):
	PATH="$(abspath $(VENV))/bin:$$PATH" python3 -m pip download -q --no-deps --only-binary :all: \
		--python-version 3.9 -d $(@D) tiara==1.0.3

$(TIARA_IMPORTED): $(TIARA_WHEEL) models/import_tiara.py models/torch_legacy.py models/model_file.py models/tiara.sha256
	python3 -B models/import_tiara.py --sha256 models/tiara.sha256 $< -o $(@D)

tiara-models: $(TIARA_IMPORTED)
test test-peers bench: tiara-models

# Tiara itself, for `make test-peers` and `make bench`. CONDA may be micromamba, mamba or conda.
CONDA ?= micromamba
deps-tiara: $(DEPS)/tiara/bin/tiara
$(DEPS)/tiara/bin/tiara:
	MAMBA_COMPILE_PYC=false $(CONDA) create -y -q -p $(abspath $(DEPS))/tiara -c conda-forge tiara=1.0.3
test-peers deps-bench: deps-tiara

# The rRNA genes that the model is trained and tested on.
deps-rrna:
	$(call apt_install,deps/rrna-apt.txt)
deps-bench: deps-rrna

# WIDE is the folder of whole genomes; see docs/benchmarks.md. With CORPUS, a folder of one's own is trained on instead.
export WIDE ?= $(BUILD)/wide
MODEL ?= models/contigs
contig-model: all tiara-models
	$(if $(CORPUS),,python3 -B models/contig_corpus.py "$(DATA)" "$(WIDE)" $(BUILD)/corpus)
	$(TEST_ENV) models/train_contigs.sh "$(or $(CORPUS),$(BUILD)/corpus)" models/tiara "$(MODEL)"

demo: demo-contigs
demo-contigs: all
	@mkdir -p $(BUILD)/demo
	$(BIN)/diadem contigs --split $(BUILD)/demo/classes -o $(BUILD)/demo/contigs.tsv examples/contigs/contigs.fa.gz
	@$(BIN)/diadem evaluate contigs --truth examples/contigs/truth.tsv $(BUILD)/demo/contigs.tsv | \
		awk -F'\t' 'NR == 1 || ($$1 == "called" && $$2 == "all") { printf "%-14s %8s %7s %6s %10s %7s\n", $$3, $$4, $$5, $$6, $$7, $$8 }'
