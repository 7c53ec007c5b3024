#!/usr/bin/env bats
# OPAL, CAMI's scorer, matches our profiles to a gold standard by NCBI's taxids. Needs `make deps-opal`.
load ../common
load ../downloads

@test "OPAL scores a perfect profile as perfect at every rank" {
    diadem reads -q --model "$W/kraken2.model" "$W"/even_[12].fq |
        diadem abundance profile -q --model "$W/kraken2.model" --sample even --format cami -o ours.profile
    "$DIADEM_DEPS/opal/bin/opal.py" --silent -g "$W/gold.profile" -l diadem -o opal ours.profile
    python3 -c '
import csv
rows = csv.DictReader(open("opal/results.tsv"), delimiter="\t")
scores = {(row["rank"], row["metric"]): float(row["value"] or "nan") for row in rows if row["tool"] == "diadem"}
for rank in "superkingdom", "phylum", "class", "order", "family", "genus", "species":
    assert scores[rank, "Completeness"] == scores[rank, "Purity"] == 1, rank
    assert scores[rank, "L1 norm error"] < 1e-3, (rank, scores[rank, "L1 norm error"])'
}
