#!/usr/bin/env bats
# The built-in model on NCBI's rRNA genes of the genera that its corpus leaves out. Needs `make deps-rrna`.
load ../common
load ../contigs

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    PYTHONPATH=$ROOT/models python -B -c 'from rrna_genes import is_for_benchmarks, rrna_genes
for name, subunits in rrna_genes().items():
    with open(name + ".fa", "w") as file:
        for genes in subunits.values():
            file.writelines(f">{g}\n{bases}\n" for g, bases in genes.items() if is_for_benchmarks(g) and len(bases) >= 1000)'
}

@test "nuclear and prokaryotic rRNA genes are no organelles" {
    at_least 97 eukarya <"$BATS_FILE_TMPDIR/eukarya.fa"
    at_least 95 bacteria <"$BATS_FILE_TMPDIR/bacteria.fa"
    at_least 90 archaea <"$BATS_FILE_TMPDIR/archaea.fa"
}

@test "those of organelles are" {
    at_least 80 plastid <"$BATS_FILE_TMPDIR/plastid.fa"
    at_least 90 mitochondrion <"$BATS_FILE_TMPDIR/mitochondrion.fa"
}
