#!/usr/bin/env bats
# What the built-in model calls: contigs, bins and windows; and the scoring of calls.
load common
load contigs

@test "the built-in model is small, and calls the example's contigs of 3 kb or more by their true class" {
    [[ $(cat "$BUILT_IN"/* | wc -c) -le 16000000 ]]
    diadem contigs -m 3000 "$EXAMPLE" | final_classes | grep -v short >calls
    [[ $(wc -l <calls) -gt 60 && $(grep -c -v -x -F -f "$TRUTH" calls) -le 2 ]]
}

@test "contigs are classified from 1,000 bp, or from 3,000 bp with Tiara's weights" {
    for length in 999 1000 2999 3000; do echo ">$length" && bases_of bacteria | cut -c1-$length; done >in.fa
    [[ $(diadem contigs in.fa | grep short | cut -f 1 | xargs) == 999 ]]
    [[ $(diadem contigs --model "$TIARA" in.fa | grep short | cut -f 1 | xargs) == "999 1000 2999" ]]
}

@test "a contig and its reverse complement give identical rows, at any length" {
    zcat "$EXAMPLE" | grep -v '>' | awk 'NR % 100 == 0 { sub(/./, "N") } 1' | tr -d '\n' | awk '{
        for (start = size = 1; start < length($0); size = int(size * 1.13) + 1) {
            print ">" size; print substr($0, start, size); start += size
        }
    }' >forward.fa
    paste <(grep '>' forward.fa) <(grep -v '>' forward.fa | rev | tr ACGT TGCA) | tr '\t' '\n' >reverse.fa
    cmp <(diadem contigs -m 0 forward.fa) <(diadem contigs -m 0 reverse.fa)
}

@test "every base counts: the end of a contig changes its probabilities" {
    { echo ">a" && bases_of bacteria | cut -c1-5000 | tr -d '\n' && bases_of plastid | cut -c1-4000; } >in.fa
    diadem contigs in.fa | awk 'NR == 2 { exit !($5 > 0.2 && $6 > 0.2) }'
}

@test "windows cover a scaffold and show a plastid inserted in it" {
    {
        echo ">scaffold 1" && bases_of eukarya | cut -c1-30000
        bases_of plastid | cut -c1-10000 && bases_of eukarya | cut -c30001-60000
        echo ">uneven" && bases_of eukarya | cut -c1-23459
        echo ">short" && echo ACGT
    } >in.fa
    diadem contigs --windows windows.bed in.fa >calls.tsv
    diadem contigs in.fa | cmp - calls.tsv
    [[ $(awk '$4 == "plastid" { print $1, $2, $3 }' windows.bed | xargs) == "scaffold 30000 35000 scaffold 35000 40000" ]]
    awk 'NF != 5 || $2 != end[$1] + 0 || $5 < 0 || $5 > 1000 { wrong = 1 } { end[$1] = $3 }
        END { exit wrong || end["scaffold"] != 70000 || end["uneven"] != 23459 }' windows.bed
    bgzip windows.bed && tabix -p bed windows.bed.gz
    [[ $(tabix windows.bed.gz scaffold:100-200 | cut -f 4) == eukarya ]]
}

make_bins() {
    mkdir bins
    example_of archaea >bins/bin.1.fa
    { example_of eukarya && example_of plastid | awk '/^>/ { n++ } n == 1'; } | gzip >bins/bin.2.fa.gz
    example_of mitochondrion >bins/bin.3.fasta
    for bin in 1 2 3; do zcat -f bins/bin.$bin.* | awk -v bin=bin.$bin '/^>/ { print substr($1, 2) "\t" bin }'; done >bins.tsv
}

@test "bins get a length-weighted call and the share of each class" {
    make_bins
    diadem contigs --bins bins.tsv --bin-calls bin_calls.tsv "$EXAMPLE" >calls.tsv
    [[ $(final_classes <bin_calls.tsv | xargs) == "bin.1 archaea bin.2 eukarya bin.3 mitochondrion" ]]
    expected=$(awk 'NR == FNR { bin[$1] = $2; next } bin[$1] == "bin.2" { n++; all += $4; if ($3 == "plastid") part += $4 }
        END { printf "%d %d %.4f", all, n, part / all }' bins.tsv calls.tsv)
    [[ $(head -n 1 bin_calls.tsv | cut -f 4,5,11 | xargs) == "length contigs plastid" ]]
    [[ $(grep bin.2 bin_calls.tsv | cut -f 4,5,11 | xargs) == "$expected" ]]
}

@test "bins give the same table from a folder, a sheet as people save it, and the chain of tools" {
    make_bins
    diadem contigs --bins bins.tsv "$EXAMPLE" >expected.tsv
    diadem contigs --bins bins "$EXAMPLE" | cmp - expected.tsv
    diadem contigs --bins bins | cmp - expected.tsv
    { printf '\xef\xbb\xbfMy bins;;\r\nNote;Bin ID;Contig\r\n;;\r\n' && awk '{ print "x;\"" $2 "\"; " $1 "\r" }' bins.tsv; } >sheet.csv
    diadem contigs --bins sheet.csv "$EXAMPLE" | cmp - expected.tsv
    run_chain "$BUILT_IN" "$EXAMPLE"
    diadem merge --bins bins.tsv stage1.tsv stage2.tsv | cmp - expected.tsv
}

@test "bins of another assembly, and ambiguous ones, are refused" {
    make_bins
    fails_with 1 "is not among the contigs" diadem contigs --bins bins.tsv -o out <(example_of archaea)
    fails_with 1 "two contigs are named" diadem contigs --bins bins.tsv -o out <(zcat "$EXAMPLE" "$EXAMPLE")
    fails_with 1 "is in both bin" diadem contigs --bins <(cat bins.tsv && sed 's/bin.1/other/' bins.tsv) -o out "$EXAMPLE"
    nothing_written out
}

@test "evaluate gives precision, recall, F1 and the confusion of a table worked out by hand" {
    tr ' ' '\t' >calls.tsv <<'END'
sequence_id class_fst_stage class_snd_stage length org bac arc euk unk1 pla unk2 mit
a bacteria n/a 2000 0 0.99 0.01 0 0 n/a n/a n/a
b bacteria n/a 6000 0 0.7 0.3 0 0 n/a n/a n/a
c bacteria n/a 6000 0 0.7 0 0.3 0 n/a n/a n/a
d prokarya n/a 2000 0 0.5 0.5 0 0 n/a n/a n/a
e organelle plastid 2000 1 0 0 0 0 0.7 0 0.3
f short n/a 500 n/a n/a n/a n/a n/a n/a n/a n/a
END
    printf 'Contig,Class\na,bacteria\nb,bacteria\nc,Eukarya\nd,bacteria\ne,plastid\nf,bacteria\n' >truth.csv
    diadem evaluate contigs --truth truth.csv -p 0.9 --lengths 5000 --confusion confusion.tsv calls.tsv | tr '\t' ' ' >scores
    grep -qx "called all bacteria 4 3 2 0.6667 0.5000 0.5714" scores
    grep -qx "called all prokarya 4 4 3 0.7500 0.7500 0.7500" scores
    grep -qx "called 5000+ bacteria 1 2 1 0.5000 1.0000 0.6667" scores
    grep -qx "0.9 0-4999 bacteria 3 1 1 1.0000 0.3333 0.5000" scores
    grep -qx "0.9 all plastid 1 0 0 n/a 0.0000 0.0000" scores
    grep -qx "0.9 all organelle 1 1 1 1.0000 1.0000 1.0000" scores
    [[ $(grep ^bacteria confusion.tsv | xargs) == "bacteria 2 0 1 0 0 0 0 0 1 0" ]]
    fails_with 1 '"f" is not in the truth' diadem evaluate contigs --truth <(head -n 6 truth.csv) calls.tsv
    fails_with 1 'has no row for "f"' diadem evaluate contigs --truth truth.csv <(head -n 6 calls.tsv)
}
