#!/usr/bin/env bats
# Mixed contigs, their regions, and names from a read model.
load common
load contigs

# has_regions BED TOLERANCE CONTIG:START:END:CLASS...: it has just these rows, with ends that are off by no more.
has_regions() {
    cat "$1"
    [[ $(wc -l <"$1") == $(($# - 2)) ]] || return
    printf '%s\n' "${@:3}" | tr : '\t' | paste - "$1" | awk -F'\t' -v most="$2" \
        '$1 != $5 || $4 != $8 || ($2 - $6) ^ 2 > most ^ 2 || ($3 - $7) ^ 2 > most ^ 2 || $9 < 650 || $9 > 1000 { exit 1 }'
}

chimeras() {
    joined long eukarya:1-42000 bacteria:1-60000 eukarya:42001-130000
    joined three eukarya:1-21300 bacteria:1-3000 eukarya:21301-50000 plastid:1-10000 eukarya:50001-80000 archaea:1-9000
    joined reverse bacteria:1-40000 eukarya:1-20000 bacteria:40001-70000
    joined halves eukarya:1-30000 mitochondrion:1-15000 mitochondrion:1-15000 bacteria:1-30000
    joined pure eukarya:1-130000
}

@test "regions are merged, have ends within 700 bp, and are sorted BED" {
    chimeras >in.fa
    diadem contigs --regions regions.bed in.fa >calls.tsv
    has_regions regions.bed 700 long:42000:102000:bacteria three:21300:24300:bacteria three:53000:63000:plastid \
        three:93000:102000:archaea reverse:40000:60000:eukarya halves:0:30000:eukarya halves:30000:60000:mitochondrion \
        halves:60000:90000:bacteria
    [[ $(columns_of class_fst_stage mixed <calls.tsv | xargs) == 'eukarya yes eukarya yes bacteria yes unknown yes eukarya no' ]]
    bgzip regions.bed && tabix -p bed regions.bed.gz
}

@test "a mixed contig is flagged and counted by default, by the chain too, and has the class of most of it" {
    { chimeras && joined even eukarya:1-55000 bacteria:1-45000 && joined tiny eukarya:1-500; } >in.fa
    run -0 diadem contigs -o calls.tsv in.fa
    [[ $output == *"; 5 mixed ("* ]]
    [[ $(columns_of mixed <calls.tsv | xargs) == 'yes yes yes yes no yes n/a' ]]
    [[ $(columns_of class_fst_stage own_class <calls.tsv | sed -n 6p) == 'eukarya unknown' ]]
    run_chain "$BUILT_IN" in.fa
    diadem merge stage1.tsv stage2.tsv | cmp - calls.tsv
    diadem abundance profile calls.tsv | columns_of class mixed_contigs | grep -v ' 0$' >counts
    [[ $(xargs <counts) == 'bacteria 1 eukarya 3 unknown 1' ]]
}

@test "pure contigs, gaps and repeats make no region" {
    {
        zcat "$EXAMPLE" "$ROOT"/examples/reads/genomes/*.gz
        for filler in N GGAAT; do
            joined "with_$filler" eukarya:1-30000 && printf "$filler%.0s" {1..12000} && echo
            bases_of eukarya | cut -c30001-60000
        done
    } >in.fa
    diadem contigs --regions regions.bed in.fa >calls.tsv
    [[ -e regions.bed && ! -s regions.bed ]]
    diadem contigs in.fa | cmp - calls.tsv
}

@test "regions depend neither on threads, vector paths and other outputs, nor on the contigs around them" {
    chimeras >in.fa
    diadem contigs -t 1 --regions expected.bed in.fa >expected.tsv
    DIADEM_CPU=plain diadem contigs -t 5 --prior equal --windows w.bed --split classes --regions regions.bed in.fa | cmp - expected.tsv
    cmp regions.bed expected.bed
    for _ in 1 2 3 4 5 6; do zcat "$EXAMPLE" && cat in.fa; done | diadem contigs -t 3 --regions regions.bed >/dev/null
    cat expected.bed{,,,,,} | cmp - regions.bed
}

@test "the other strand has the same regions, mirrored" {
    joined s eukarya:1-21300 bacteria:1-8000 eukarya:21301-70000 | one_line_each | cut -f 2 | rev | tr ACGT TGCA |
        sed '1i >s' | diadem contigs --regions regions.bed
    has_regions regions.bed 500 s:48700:56700:bacteria
}

@test "Tiara's weights find regions if asked, and otherwise do not say whether a contig is mixed" {
    joined long eukarya:1-42000 bacteria:1-30000 eukarya:42001-133333 >in.fa
    [[ $(diadem contigs --model "$TIARA" in.fa | columns_of mixed) == n/a ]]
    [[ $(diadem contigs --model "$TIARA" --regions regions.bed in.fa | columns_of mixed) == yes ]]
    has_regions regions.bed 2000 long:42000:72000:bacteria
}

@test "a read model names prokaryotic contigs and regions, as diadem reads does, and nothing else" {
    diadem train -q -o reads.model "$ROOT/examples/reads/reference.tsv"
    { zcat "$FUNGUS" "$ROOT/examples/reads/genomes/Helicobacter_pylori.fa.gz" && joined stranger archaea:1-9000; } >in.fa
    diadem contigs --read-model reads.model --regions regions.bed - <in.fa >calls.tsv
    columns_of sequence_id taxon rank confidence <calls.tsv | grep -v ' n/a n/a n/a$' >named
    diadem reads --model reads.model --threshold 0.9 in.fa | columns_of read_id taxon rank confidence | sed -n '4p; 8,9p' | cmp - named
    [[ $(columns_of taxon <calls.tsv | grep -v n/a | paste -sd,) == 'Vibrio cholerae,Helicobacter pylori,unclassified' ]]
    [[ $(cut -f 4,6-8 regions.bed | paste -sd, | tr '\t' ' ') == 'bacteria . Vibrio cholerae species,mitochondrion . n/a n/a' ]]
    [[ $(diadem contigs --read-model reads.model --read-threshold 1 in.fa | columns_of taxon | sort -u | xargs) == 'n/a unclassified' ]]
    diadem contigs --regions plain.bed in.fa | cmp - <(cut -f 1-15 calls.tsv)

    diadem train -q --part-size 110K -o parts.model "$ROOT/examples/reads/reference.tsv"
    diadem contigs --read-model parts.model --prior equal in.fa | columns_of taxon | cmp - <(columns_of taxon <calls.tsv)
    [[ $(diadem contigs --read-model reads.model "$GRAPH" | columns_of taxon | sed -n 2p) == 'Vibrio cholerae' ]]
    [[ $(diadem contigs --read-model "$ROOT/tests/data/released/network.model" "$FUNGUS" | columns_of rank | sed -n 4p) != n/a ]]
    [[ $(diadem contigs --read-model reads.model /dev/null) == *confidence ]]
    fails_with 1 in.fa diadem contigs --read-model in.fa -o out.tsv "$FUNGUS"
    nothing_written out.tsv
}
