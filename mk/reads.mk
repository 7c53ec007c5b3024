# The read engine's default weights, and the read demo.
.PHONY: read-weights demo-reads

# Needs Mash, which `make deps-bench` installs, and the folders DATA and WIDE of docs/benchmarks.md.
READ_CORPUS := $(BUILD)/read-corpus
read-weights: all
	python3 -B models/read_corpus.py "$(DATA)" "$(WIDE)" $(READ_CORPUS)
	$(BIN)/diadem train -o $(READ_CORPUS)/model $(READ_CORPUS)/reference.tsv
	$(BIN)/diadem seeds fit --model $(READ_CORPUS)/model -o lib/seeds/default_weights.c

# Trains a read model on the example genomes, classifies one sample and prints what is in it.
demo: demo-reads

READ_EXAMPLE := examples/reads
READ_DEMO := $(BUILD)/demo/reads

demo-reads: all
	mkdir -p $(READ_DEMO)
	$(BIN)/diadem train --host $(READ_EXAMPLE)/host.fa.gz -o $(READ_DEMO)/example.model $(READ_EXAMPLE)/reference.tsv
	$(BIN)/diadem reads --model $(READ_DEMO)/example.model -o $(READ_DEMO)/case1.calls.tsv \
		$(READ_EXAMPLE)/samples/case1_R1.fq.gz $(READ_EXAMPLE)/samples/case1_R2.fq.gz
	$(BIN)/diadem abundance profile --model $(READ_DEMO)/example.model --format kraken $(READ_DEMO)/case1.calls.tsv
