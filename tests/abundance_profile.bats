#!/usr/bin/env bats
load common
load abundance

setup_file() {
    export MODEL=$BATS_FILE_TMPDIR/gut.model
    make_gut_model "$MODEL"
}

profile() {
    diadem abundance profile --model "$MODEL" "$@"
}

@test "profile counts every rank, and shares a genus's reads among its species" {
    mixed_calls | profile >p.tsv
    [[ $(cell p.tsv unclassified percent_all) == 15.000000 ]]
    [[ $(cell p.tsv Bacteria called_reads) == 800 && $(cell p.tsv Escherichia direct_reads) == 100 ]]
    [[ $(cell p.tsv "Escherichia coli" reads) == 375.00 && $(cell p.tsv "Escherichia albertii" reads) == 125.00 ]]
    [[ $(cell p.tsv "Escherichia coli" percent_classified) == 62.500000 && $(cell p.tsv "Escherichia coli" taxid) == 562 ]]
    [[ $(cell p.tsv Salmonella percent_classified) == 25.000000 && -z $(cell p.tsv "Salmonella enterica" reads) ]]
    [[ $(cell p.tsv host percent_all) == 5.000000 && $(cell p.tsv host percent_classified) == NA ]]
}

@test "a few species calls do not draw in the many reads of an unknown relative" {
    calls "900,Salmonella,genus" "30,Salmonella enterica,species" | profile >p.tsv
    [[ $(cell p.tsv "Salmonella enterica" reads) == 31.00 && $(cell p.tsv Salmonella reads) == 930.00 ]]
}

@test "a profile does not depend on threads, and an error far down names its line" {
    calls "9000,Escherichia coli,species,0.7001,0.9003" "7000,Salmonella,genus,0.6007" "5000,Bacillus,genus" \
        "3000,Enterobacteriaceae,family" >c.tsv
    profile -t 1 c.tsv >one
    profile -t 5 c.tsv | cmp - one
    sed '20000s/Bacillus/Vibrio/' c.tsv >bad.tsv
    fails_with 1 "line 20000: the model has no" profile -t 5 bad.tsv
}

@test "shares of genome copies correct for genome size" {
    calls "400,Escherichia coli,species" "400,Bacillus subtilis,species" "900,host,host" | profile >p.tsv
    [[ $(cell p.tsv Bacillus percent_classified) == 50.000000 && $(cell p.tsv Bacillus percent_genomes) == 80.000000 ]]
}

@test "a higher threshold moves calls up their lineage" {
    calls "10,Escherichia coli,species,0.6000,0.9500" "20,Escherichia coli,species,0.6000,0.7000" >c.tsv
    profile --threshold 0.9 c.tsv >p.tsv
    [[ -z $(cell p.tsv "Escherichia coli" reads) && $(cell p.tsv Escherichia direct_reads) == 10 ]]
    [[ $(cell p.tsv Enterobacteriaceae direct_reads) == 20 ]]
    profile --threshold 0.995 c.tsv >p.tsv
    [[ $(cell p.tsv unclassified reads) == 30.00 ]]
}

@test "chunks, in files or joined by cat, give the bytes of the whole" {
    { mixed_calls && calls "40,Salmonella enterica,species" | tail -n +2; } >all.tsv
    # shellcheck disable=SC2016 # split sets FILE
    tail -n +2 all.tsv | split -n r/9 --filter='{ head -n 1 all.tsv; cat; } | gzip >$FILE.gz' - chunk
    profile all.tsv >whole
    profile chunk*.gz | cmp - whole
    cat chunk*.gz | profile | cmp - whole
    as_saved <all.tsv | profile | cmp - whole
}

@test "the Kraken, Krona and CAMI forms hold the same profile" {
    mixed_calls >s1.calls.tsv
    profile --kraken kraken --krona krona --format cami -o cami s1.calls.tsv
    profile --format kraken s1.calls.tsv | cmp - kraken
    head -n 2 kraken | cmp - <(printf ' 15.00\t150\t150\tU\t0\tunclassified\n 85.00\t850\t0\tR\t1\troot\n')
    grep -qxF $' 30.00\t300\t300\tS\t562\t        Escherichia coli' kraken
    [[ $(awk -F'\t' '{ sum += $3 } END { print sum }' kraken) == 1000 && -z $(cut -f5 kraken | sort | uniq -d) ]]
    tail -n 2 kraken | cut -f 2-4,6 | cmp - <(printf '50\t0\tP\t  Chordata\n50\t50\tS\t    host\n')
    [[ $(awk '{ sum += $1 } END { print sum }' krona) == 1000 ]]
    grep -qxF $'200\tBacteria\tEnterobacteriaceae\tSalmonella' krona
    grep -qx @SampleID:s1 cami
    # Copies for each Mbp: 375/4 + 125/2 + 200/2 + 100/1.
    grep -qF $'\tBacteria||||Enterobacteriaceae|Escherichia|Escherichia coli\t26.315789' cami
    [[ $(awk -F'\t' '$2 == "superkingdom" { print $5 }' cami) == 100.000000 ]]
}

@test "a made-up taxid is the same in another model" {
    echo "Bacillus subtilis,,0,0,0,0" | make_model other.model
    calls "5,Bacillus subtilis,species" >c.tsv
    profile c.tsv >a.tsv
    diadem abundance profile --model other.model c.tsv >b.tsv
    [[ $(cell a.tsv "Bacillus subtilis" taxid) == 1????????? ]]
    [[ $(cell a.tsv "Bacillus subtilis" taxid) == "$(cell b.tsv "Bacillus subtilis" taxid)" ]]
}

@test "a model without genome sizes gives no shares of genome copies" {
    echo "x,,0,0,0,0" | make_model plain.model
    calls "5,x,species" >c.tsv
    diadem abundance profile --model plain.model c.tsv >p.tsv
    [[ $(cell p.tsv x percent_genomes) == NA ]]
    fails_with 1 "no genome sizes" diadem abundance profile --model plain.model --cami cami -o out c.tsv
    nothing_written out
}

@test "contig calls are summed by class" {
    tr , '\t' >s1.tsv <<EOF
sequence_id,class_fst_stage,class_snd_stage,length
a,bacteria,n/a,4000
#b,bacteria,n/a,2000
c,organelle,plastid,3000
d,organelle,unknown,900
e,short,n/a,100
EOF
    diadem abundance profile --krona krona s1.tsv >s1.summary.tsv
    [[ $(cell s1.summary.tsv bacteria contigs) == 2 && $(cell s1.summary.tsv bacteria percent_bases) == 60.000000 ]]
    [[ $(cell s1.summary.tsv organelle bases) == 900 && $(cell s1.summary.tsv eukarya bases) == 0 ]]
    grep -qxF $'3000\torganelle\tplastid' krona
    head -n 1 s1.tsv | diadem abundance profile >s2.summary.tsv
    diadem abundance table --value bases s[12].summary.tsv >t.tsv
    [[ $(cell t.tsv plastid s1) == 3000 && $(cell t.tsv plastid s2) == 0 ]]
    fails_with 1 'no column "read_id"' profile s1.tsv
}

@test "profile refuses bad calls and leaves nothing" {
    calls "1,Vibrio,genus" >other.tsv
    fails_with 1 'other.tsv: line 2: the model has no genus "Vibrio"' profile -o out other.tsv
    calls "1,Bacillus,genus,87" >percent.tsv
    fails_with 1 "not between 0 and 1" profile -o out percent.tsv
    mixed_calls >c.tsv
    head -n 50 c.tsv | head -c -17 >cut.tsv
    fails_with 1 "cut.tsv: line 50: the row has no domain_confidence" profile -o out cut.tsv
    fails_with 1 "given twice" profile -o out c.tsv ./c.tsv
    fails_with 1 "missing/k" profile -o out --kraken missing/k c.tsv
    fails_with 1 "two different results" profile -o out --kraken out c.tsv
    fails_with 1 "need --model" diadem abundance profile -o out c.tsv
    fails_with 2 "begins with =" profile --sample "=1+1" -o out c.tsv
    echo "x,,0,many,0,0" | make_model bad.model
    fails_with 1 "damaged" diadem abundance profile --model bad.model -o out c.tsv
    nothing_written out
}
