#!/usr/bin/env bats
load common

# Eight reads, scored by hand: the fifth is of a new Alpha, the sixth foreign.
setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    printf 'genome\tlabel\tlineage\n' >reference.tsv
    for name in "Alpha one" "Alpha two" "Beta one"; do
        printf '>c\nACGTTGCAGTCCATAGGACTACGTTGCAGTCCATAGGACT\n' >"$name.fa"
        printf '%s.fa\t%s\td__Bacteria;g__%s;s__%s\n' "$name" "$name" "${name% *}" "$name" >>reference.tsv
    done
    diadem lstmattn train -q --pool -k 2 --dense 0 --steps 1 -o model reference.tsv
    tr , '\t' >calls.tsv <<'EOF'
read_id,taxon,rank,confidence,genus_confidence,domain_confidence
Alpha_one|1,Alpha one,species,0.9,0.95,1
Alpha_one|2,Alpha two,species,0.6,0.9,1
Alpha_two_K12|3,Alpha two,species,0.7,0.7,1
Beta_one|4,Beta,genus,0.8,0.8,1
Alpha_new|5,Alpha one,species,0.55,0.85,1
Gamma_one|6,Beta one,species,0.52,0.52,0.6
Beta_one|7,unclassified,unclassified,0,,
Beta_one|8,Beta one,species,0.58,0.58,1
EOF
}

# scores OPTIONS...: the rows, joined by ';'.
scores() {
    diadem evaluate reads -q --model model "$@" | tail -n +2 | tr '\t\n' ' ;'
}

@test "precision and recall by rank and threshold" {
    [[ $(scores --rank species --thresholds 0.5,0.6,0.9 calls.tsv) == \
        "species 0.5000 8 6 3 0.5000 0.3750;species 0.6000 8 2 2 1.0000 0.2500;species 0.9000 8 0 0 NA 0.0000;" ]]
    [[ $(scores --thresholds 0.5 calls.tsv) == *";genus 0.5000 8 7 6 0.8571 0.7500;domain 0.5000 8 7 6 0.8571 0.7500;" ]]
}

@test "the lowest threshold that reaches a precision, but none below what the table shows" {
    [[ $(scores --rank species --precision 0.75 calls.tsv) == "species 0.5500 8 4 3 0.7500 0.3750;" ]]
    [[ $(scores --rank species --precision 0.95 calls.tsv) == "species 0.6000 8 2 2 1.0000 0.2500;" ]]
    [[ $(scores --rank species --precision 0.1 calls.tsv) == "species 0.5199 8 6 3 0.5000 0.3750;" ]]
    sed -n '1p;3p' calls.tsv >wrong.tsv
    [[ $(scores --rank species --precision 0.5 wrong.tsv) == "species NA 1 NA NA NA NA;" ]]
}

@test "a truth table overrides the ids, its lineages place foreign reads, and reads without a call are missed" {
    printf 'Read ID;Label;Lineage\r\nAlpha_one|1;Beta one;\r\nGamma_one|6;x;"d__Bacteria;g__Gamma"\r\nlost;Beta one;\r\n' >truth.csv
    sed -n '1,2p;7p' calls.tsv >two.tsv
    [[ $(scores --truth truth.csv --thresholds 0.5 two.tsv) == *";genus 0.5000 3 2 0 0.0000 0.0000;domain 0.5000 3 2 2 1.0000 0.6667;" ]]
    fails_with 1 'calls.tsv: the read "Alpha_one|2" is not in truth.csv' scores --truth truth.csv calls.tsv
    tail -n 1 two.tsv >again.tsv
    fails_with 1 "occurs twice" scores --truth truth.csv <(cat two.tsv again.tsv)
    fails_with 1 "line 2: the row needs a read and its taxon" scores --truth <(printf 'read_id,taxon\nr1,\n') two.tsv
    fails_with 1 'has no column "lineage", but one named "Linage"' scores --truth <(sed 1s/Lineage/Linage/ truth.csv) two.tsv
    fails_with 1 'has no column "label", but one named "Lable"' scores --truth <(sed 1s/Label/Lable/ truth.csv) two.tsv
    printf 'lost;Alpha one;\r\n' >>truth.csv
    fails_with 1 'line 5: the read "lost" occurs twice' scores --truth truth.csv two.tsv
}

@test "no calls is a valid table; reads of no stated source, and a table of the wrong kind, are refused" {
    head -n 1 calls.tsv >none.tsv
    [[ $(scores --rank genus --thresholds 0 none.tsv) == "genus 0.0000 0 0 0 NA NA;" ]]
    tr -d '|' <calls.tsv >plain.tsv
    fails_with 1 "give its source with --truth" scores -o scores.tsv plain.tsv
    fails_with 1 "reference.tsv" scores -o scores.tsv reference.tsv
    fails_with 1 "no taxa of rank family" scores -o scores.tsv --rank family calls.tsv
    nothing_written scores.tsv
}
