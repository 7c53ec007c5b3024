#!/usr/bin/env bats
# Cleaning assemblies, and sorting and cleaning bins.
load common
load contigs

ids() {
    zcat -f "$@" | sed -n 's/^>\([^ ]*\).*/\1/p' | paste -sd' '
}

accounted_for() {
    python3 "$ROOT/tests/cleaned.py" "$@"
}

# clean OPTION...: the example's fungus to clean.fa and clean.removed.fa, between which no base is lost.
clean() {
    [[ -e calls.tsv ]] || diadem contigs --regions regions.bed -o calls.tsv "$FUNGUS"
    diadem split --calls calls.tsv "$@" -o clean.fa "$FUNGUS"
    accounted_for "$FUNGUS" clean.fa clean.removed.fa
}

@test "only foreign calls are removed; organelles, unknown and short stay unless they are named" {
    run -0 clean --organism eukarya
    [[ $(ids clean.removed.fa) == contaminant && $output == *"mixed contigs were kept or removed whole (2)"* ]]
    [[ $output == *"removed 1 of 7 contigs and 0 stretches of others: 15000 bases, or 9.23%"* ]]
    clean --organism Eukarya --remove organelle --remove short --remove unknown
    [[ $(ids clean.fa) == 'scaffold_1 scaffold_2 scaffold_3' ]]
    clean --organism eukarya --keep prokarya
    [[ ! -s clean.removed.fa ]]
    run -0 clean --organism prokarya
    [[ $(ids clean.fa) == 'scaffold_1 contaminant satellite scrap' ]]
    run -0 clean --organism archaea
    [[ $(ids clean.fa) == 'satellite scrap' && $output == *"most of the bases were removed"* ]]
}

@test "a doubtful call stays, but doubt between two foreign classes is no doubt; Tiara's calls count as they are" {
    printf '>%s\nACGT\n' weak split sure >in.fa
    printf '%s\n' sequence_id,class_fst_stage,class_snd_stage,org,bac,arc,euk,unk1,pla,unk2,mit \
        weak,bacteria,n/a,0,0.8,0,0.2,0 split,prokarya,n/a,0,0.5,0.5,0,0 sure,archaea,n/a,0,0.05,0.95,0,0 >calls.csv
    removed() {
        diadem split --calls "$1" --organism "${@:2}" --removed - -o clean.fa in.fa | ids
    }
    [[ $(removed calls.csv eukarya) == 'split sure' && $(removed calls.csv bacteria) == sure ]]
    [[ $(removed calls.csv eukarya --confidence 0.7) == 'weak split sure' ]]
    cut -d, -f 1-3 calls.csv >tiara.csv
    [[ $(removed tiara.csv eukarya) == 'weak split sure' && $(removed tiara.csv archaea) == weak ]]
}

@test "foreign regions are masked or cut out, and samtools finds the same pieces" {
    clean --organism eukarya --regions regions.bed --mask
    read -r _ start end _ <regions.bed
    [[ $(ids clean.removed.fa) == "scaffold_1:$((start + 1))-$end contaminant" ]]
    [[ $(ids clean.fa) == scaffold_1\ scaffold_2* && $(sed -n 2p clean.fa | cut -c$((start + 1))-"$end" | tr -s N) == N ]]

    clean --organism eukarya --regions regions.bed --cut --remove mitochondrion
    [[ $(ids clean.fa) == "scaffold_1:1-$start scaffold_1:$((end + 1))-84000 scaffold_2:1-"* ]]
    zcat "$FUNGUS" >in.fa
    cat clean.fa clean.removed.fa >both.fa
    ids both.fa | xargs samtools faidx -n 1000000 in.fa | cmp - both.fa

    clean --organism bacteria --regions regions.bed --cut
    [[ $(ids clean.fa) == "scaffold_1:$((start + 1))-$end contaminant satellite scrap" ]]
}

@test "regions as people save them; a prophage stays unless it is named" {
    clean --organism eukarya --regions regions.bed --cut --remove organelle
    mv clean.fa expected.fa
    { printf '\xef\xbb\xbftrack name=mine\n# checked\n\n' && tac regions.bed | cut -f 1-4 | tr '\t' ' '; } | sed 's/$/\r/' | gzip >mine.bed
    clean --organism eukarya --regions mine.bed --cut --remove organelle
    cmp clean.fa expected.fa

    printf 'contaminant\t100\t900\tvirus\t990\n' >virus.bed
    clean --organism bacteria --regions virus.bed --cut
    [[ $(ids clean.removed.fa) != *contaminant* ]]
    clean --organism bacteria --regions virus.bed --cut --remove virus
    [[ $(ids clean.removed.fa) == *contaminant:101-900* ]]
}

@test "with any regions, every base is in exactly one output" {
    diadem contigs -o calls.tsv "$EXAMPLE"
    local seed organisms=(eukarya bacteria plastid) treatments=(--cut --mask)
    zcat "$EXAMPLE" | sed '/>/!y/N/A/' >in.fa
    for seed in 0 1 2 3 4 5; do
        awk -v seed=$seed 'BEGIN { srand(seed); split("bacteria eukarya plastid virus unknown", class) } NR > 1 {
            for (end = 0; end < $4 && rand() < 0.8; ) {
                start = rand() < 0.5 ? end : end + int(rand() * ($4 - end))
                end = rand() < 0.3 ? $4 : start + 1 + int(rand() * ($4 - start - 1))
                print $1, start, end, class[1 + int(rand() * 5)]
            } }' calls.tsv >regions.bed
        diadem split --calls calls.tsv --organism "${organisms[seed % 3]}" --regions regions.bed "${treatments[seed % 2]}" -o out.fna.gz in.fa
        accounted_for in.fa out.fna.gz out.removed.fna.gz
    done
}

@test "cleaning refuses tables of other contigs, and wrong calls, and leaves nothing" {
    diadem contigs -o calls.tsv "$FUNGUS"
    local call=(diadem split --calls calls.tsv -o out.fa "$FUNGUS")
    refused() {
        printf '%b\n' "$2" >regions.bed
        fails_with 1 "$1" "${call[@]}" --organism eukarya --regions regions.bed --cut && nothing_written out.fa
    }
    refused '"other" is not among the contigs' 'other\t0\t5\tvirus'
    refused 'ends at 601, but the contig has 600 bases' 'scrap\t0\t601\tvirus'
    refused 'overlap at 4' 'scrap\t4\t9\tvirus\nscrap\t0\t5\tvirus'
    refused 'line 1: the fourth column is not a class' 'scrap\t0\t5\tgene1'
    refused 'line 1: the region does not end after its start' 'scrap\t5\t5\tvirus'
    refused 'a lone carriage return' 'scrap\t0\t5\tvirus\t9\t.\tx\ty\rscrap\t7\t9\tvirus'
    refused 'line 1: is not BED' 'scrap,0,5,virus'
    refused 'it holds contig calls' "$(<calls.tsv)"
    fails_with 1 'has no row for contig' diadem split --calls calls.tsv --organism eukarya -o out.fa "$EXAMPLE"
    nothing_written out.removed.fa
    fails_with 2 'eukarya' "${call[@]}" --organism fungi
    fails_with 2 'fungus.fa.gz and extra.fa' "${call[@]}" --organism eukarya extra.fa
    fails_with 2 '--regions goes with either --mask or --cut' "${call[@]}" --organism eukarya --cut
    fails_with 2 '--regions goes with either' "${call[@]}" --organism eukarya --regions regions.bed
    fails_with 2 "organism's own class" "${call[@]}" --organism bacteria --remove prokarya
    fails_with 2 'both --keep and --remove' "${call[@]}" --organism virus --keep plastid --remove organelle
    fails_with 2 'for contigs, --organism or --bins' "${call[@]}" --keep eukarya
    fails_with 2 'name their file with --removed' diadem split --calls calls.tsv --organism eukarya "$FUNGUS"
}

make_bins() {
    mkdir bins
    { example_of eukarya && joined stray bacteria:1-6000 && joined own plastid:1-6000; } >'bins/bin 1.fa'
    { example_of archaea && joined lost eukarya:1-6000; } | gzip >bins/bin.2.fa.gz
    { joined one bacteria:1-9000 && joined other eukarya:1-9000; } >bins/bin.3.fasta
    joined alone mitochondrion:1-8000 | zcat -f bins/* - >assembly.fa
    diadem contigs --bins bins --bin-calls bin_calls.tsv -o calls.tsv assembly.fa
}

@test "bins are sorted by class and cleaned, from a folder or from a table and its assembly" {
    make_bins
    local call=(diadem split --calls calls.tsv --bin-calls bin_calls.tsv)
    "${call[@]}" --bins bins -o sorted assembly.fa
    [[ $(cd sorted && find . -type f | LC_ALL=C sort | paste -sd,) == \
        './archaea/bin.2.fa,./eukarya/bin 1.fa,./removed/bin 1.fa,./removed/bin.2.fa,./unbinned.fa,./unknown/bin.3.fa' ]]
    [[ $(ids sorted/removed/* sorted/unbinned.fa sorted/unknown/*) == 'stray lost alone one other' ]]
    accounted_for assembly.fa sorted/*.fa sorted/*/*

    for file in bins/*; do
        name=${file#*/}
        ids "$file" | tr ' ' '\n' | sed "s/$/\t${name%%.fa*}/"
    done >bins.tsv
    mkdir empty
    (cd empty && diadem split --calls ../calls.tsv --bin-calls ../bin_calls.tsv --bins ../bins.tsv -o . && diff -r ../sorted .) <assembly.fa
    "${call[@]}" --bins bins --gzip -o deep/er
    gunzip -r deep
    diff -r -x unbinned.fa sorted deep/er

    sed -i 's/^bin.3\tunknown/bin.3\tbacteria/' bin_calls.tsv
    "${call[@]}" --bins bins -o edited
    [[ $(ids edited/bacteria/bin.3.fa) == one ]]
}

@test "more bins than open files are sorted, and their ids may repeat" {
    mkdir bins
    joined k141_1 bacteria:1-15000 >one.fa
    tee bins/{1..300}.fa <one.fa >/dev/null
    diadem contigs --bins bins --bin-calls bin_calls.tsv -o calls.tsv
    prlimit --nofile=30 diadem split --calls calls.tsv --bins bins --bin-calls bin_calls.tsv -o sorted
    [[ $(find sorted -type f | wc -l) == 300 ]]
    one_line_each <one.fa | cmp - <(cat sorted/bacteria/* | one_line_each | uniq)
}

@test "sorting bins never mixes with an earlier run, writes outside its folder, or leaves a part" {
    make_bins
    local call=(diadem split --calls calls.tsv --bin-calls bin_calls.tsv)
    fails_with 1 'bins: is not a new or empty folder' "${call[@]}" --bins bins -o bins
    fails_with 1 'File too large' prlimit --fsize=125000 "${call[@]}" --bins bins -o sorted
    nothing_written sorted
    printf 'stray\t../up\n' >bins.tsv
    fails_with 1 'has no row for bin "../up"' "${call[@]}" --bins bins.tsv -o sorted assembly.fa
    diadem contigs --bins bins.tsv -o bin_calls.tsv assembly.fa
    fails_with 1 'cannot name a file' "${call[@]}" --bins bins.tsv -o sorted assembly.fa
    nothing_written sorted
}
