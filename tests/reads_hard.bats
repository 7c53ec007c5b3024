#!/usr/bin/env bats
# Shared genes, many strains, and reads of every length. read_world.py describes the scenes.
load common
load reads

setup_file() {
    export WORLD=$BATS_FILE_TMPDIR
    cd "$WORLD" || return
    python3 "$ROOT/tests/read_world.py" strains
    python3 "$ROOT/tests/read_world.py" lengths
    diadem train -q -o lengths.model lengths.tsv
}

# strain_calls TRAINING_WORD...: writes calls.tsv.
strain_calls() {
    diadem train -q -o strains.model "$@"
    diadem reads -q --model strains.model "$WORLD"/strains_[12].fq >calls.tsv
}

calls_of() {
    diadem reads -q --model "$WORLD/lengths.model" "$WORLD/$1.fa"
}

# count_of READS TAXON: how many have a taxon that matches the pattern.
count_of() {
    calls_of "$1" | awk -F'\t' -v taxon="^($2)\$" '$2 ~ taxon { n++ } END { print n + 0 }'
}

# bats test_tags=unsanitized
@test "a new strain gets its species, however many strains the model has" {
    for count in 8 31 33 60 200; do
        strain_calls "$WORLD/$count.tsv"
        (($(called calls.tsv new 'G many|strain.*') >= 99))
    done
    (($(called calls.tsv last 'G many|strain199') == 100 && $(called calls.tsv last strain199) >= 40))
}

# bats test_tags=unsanitized
@test "a gene of 200 strains or species and of another phylum is their common ancestor's, or a host's" {
    for reference in 200 species; do
        strain_calls "$WORLD/$reference.tsv"
        (($(called calls.tsv gene B) == 100))
        strain_calls --host "$WORLD/host.fa" "$WORLD/$reference.tsv"
        (($(called calls.tsv gene host) == 100))
    done
}

@test "a mate that overlaps adds only its other bases" {
    cmp <(calls_of partial) <(calls_of partial_pair)
    (($(count_of partial own) <= 5))
    cmp <(calls_of joined) <(calls_of overlapping)
    (($(count_of joined own) >= 95))
}

@test "a short insert is called alike with any tail" {
    (($(count_of insert own) >= 80))
    for reads in random_pair poly_g_pair adapter_pair adapter_single; do
        cmp <(calls_of insert) <(calls_of $reads)
    done
    local difference=$(($(count_of poly_g_single own) - $(count_of random_single own)))
    ((${difference#-} <= 5 && $(count_of poly_g_single own) >= 60))
}

@test "50 bases in a long read of others make no call" {
    (($(count_of scrap900 unclassified) == 100 && $(count_of scrap5000 unclassified) == 100))
}

@test "reads of 35 bp and long noisy ones get their species, and a long relative its genus" {
    (($(count_of tiny own) >= 70 && $(count_of tiny sister) == 0))
    for accuracy in 85 95 99; do
        (($(count_of long$accuracy own) >= 99))
    done
    (($(count_of longest own) == 10 && $(count_of long_relative G) >= 90))
}

@test "a noisy read's call does not depend on the reads before it" {
    local reads=(diadem reads -q -t 1 --model "$WORLD/lengths.model")
    cat "$WORLD"/long{85,95,99,_relative}.fa | paste - - | awk '{ print ">" NR "\t" $2 }' >rows
    cmp <(tr '\t' '\n' <rows | "${reads[@]}" | sort) <(tac rows | tr '\t' '\n' | "${reads[@]}" | sort)
}

@test "a call has its genome, its place and its identity, on either strand" {
    calls_of placed | awk -F'\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } {
        split($1, name, "|")
        right += $at["genome"] == 2 && $at["position"] == name[2] && $at["identity"] == 0.995
    } END { exit right != 100 }'
    calls_of long85 | column_of identity | awk -F'\t' '{ sum += $2 } END { exit sum < 85 || sum > 90 }'
}
