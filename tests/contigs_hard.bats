#!/usr/bin/env bats
# The built-in model on DNA that is no clean genome. Real rRNA genes are in peers/contig_rrna.bats.
load common
load contigs

bacteria() {
    example_of bacteria
    zcat "$ROOT"/examples/reads/genomes/*
}

@test "satellites, random DNA and shuffled DNA are unknown" {
    hard_input satellites | at_least 100 unknown
    hard_input random_dna | at_least 97 unknown
    bacteria | hard_input shuffled | at_least 97 unknown
}

@test "a contig that is nearly half satellite has the class of its other half" {
    { echo ">a" && bases_of eukarya | cut -c1-30000 && hard_input satellites | sed -n '2p;4p'; } >in.fa
    [[ $(diadem contigs in.fa | final_classes) == "a	eukarya" ]]
}

@test "bacterial reads with indels stay bacterial, and a eukaryote's stay eukaryotic" {
    for percent in 1 3 10; do
        bacteria | hard_input noisy $percent >reads.fa
        at_least 90 bacteria <reads.fa
        at_least 97 'bacteria|prokarya|unknown' <reads.fa
        example_of eukarya | hard_input noisy $percent | at_least 80 eukarya
    done
}

@test "genes keep their class in codons that are rich in A and T" {
    bacteria | hard_input rich_in_a_and_t 1000 >bacteria.fa
    at_least 75 'bacteria|prokarya' <bacteria.fa
    [[ $(diadem contigs --prior equal bacteria.fa | cut -f 2 | grep -c archaea) -le 15 ]] # of 380
    example_of plastid | hard_input rich_in_a_and_t 1000 | at_least 90 plastid
    example_of mitochondrion | hard_input rich_in_a_and_t 3000 | at_least 90 mitochondrion
}
