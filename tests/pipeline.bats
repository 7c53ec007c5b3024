#!/usr/bin/env bats
# Input of many blocks through the threads of lib/io. `make races` runs this under ThreadSanitizer.
load common

setup_file() {
    export FILES=$BATS_FILE_TMPDIR
    cd "$FILES" || return
    python3 "$ROOT/tests/awkward_records.py"
    python3 "$ROOT/tests/read_world.py" main
    diadem train -q -t 1 --host host.fa -o world.model reference.tsv
    for mate in 1 2; do
        awk '{ line[NR] = $0 } END { for (copy = 0; copy < 8; copy++) for (i = 1; i <= NR; i++)
            print (i % 4 == 1 ? "@" copy substr(line[i], 2) : line[i]) }' reads_$mate.fq >many_$mate.fq
    done
}

# copy THREADS FILE: its records, as they were read.
copy() {
    rm -rf copy
    diadem workflow scatter -q --reads -n 1 -t "$1" -o copy "$2" && gzip -dc copy/001_1.gz
}

# pack FILE: makes the ways in which it may be compressed. Members end in the middle of records.
pack() {
    gzip -1 <"$1" >whole.gz
    bgzip -l 1 <"$1" >blocks.gz
    split -n 4 "$1" piece.
    cat <(bgzip -l 1 <piece.aa) <(gzip -1 <piece.ab) <(gzip </dev/null) <(bgzip -l 0 <piece.ac) <(gzip -1 <piece.ad) >mixed.gz
}

@test "records are read the same across blocks, however they are wrapped, packed and shared among threads" {
    for given in "$FILES"/*.given; do
        pack "$given"
        for threads in 1 3 12; do
            for file in "$given" whole.gz blocks.gz mixed.gz; do
                echo "$given $threads $file"
                copy $threads "$file" | cmp - "${given%.*}.clean"
            done
        done
        copy 3 - < <(cat "$given") | cmp - "${given%.*}.clean"
        copy 3 - < <(cat blocks.gz) | cmp - "${given%.*}.clean"
    done
}

@test "compressed output is BGZF to htslib, and the same bytes at any thread count" {
    copy 1 "$FILES/long.given" >/dev/null
    mv copy/001_1.gz one.gz
    copy 12 "$FILES/long.given" >/dev/null
    cmp one.gz copy/001_1.gz
    bgzip --reindex one.gz
    bgzip -b 2000000 -s 1000 one.gz | cmp - <(tail -c +2000001 "$FILES/long.clean" | head -c 1000)
}

@test "the first of several faults is the one that is named, at any thread count" {
    awk 'NR == 4 * 9000 - 2 || NR == 4 * 17000 - 2 { sub(/./, "!") } 1' "$FILES/short.clean" | head -c -3 >bad.fq
    pack bad.fq
    for threads in 1 3 12; do
        for file in bad.fq whole.gz blocks.gz; do
            fails_with 1 "$file: record 9000 (\"r8999\"): '!' is not a DNA letter" \
                diadem reads -q -t $threads --model "$FILES/world.model" -o calls.tsv.gz $file
            nothing_written calls.tsv.gz
        done
    done
}

@test "a damaged BGZF block far into a file is an error" {
    pack "$FILES/short.clean"
    printf 'damage' | dd of=blocks.gz bs=1 seek=700000 conv=notrunc status=none
    for threads in 1 3; do
        fails_with 1 'blocks.gz: record ' diadem reads -q -t $threads --model "$FILES/world.model" -o calls.tsv blocks.gz
        nothing_written calls.tsv
    done
}

@test "a fault ends the run though its input has no end" {
    fails_with 1 'record 9000' timeout 60 diadem reads -q -t 3 --model "$FILES/world.model" -o calls.tsv - < <(
        awk 'NR == 4 * 9000 - 2 { sub(/./, "!") } 1; END { while (1) print "@r\nACGT\n+\nIIII" }' "$FILES/short.clean" 3>&-
    )
}

@test "models, calls of pairs and profiles are the same on many threads" {
    diadem train -q -t 12 --host "$FILES/host.fa" -o many.model "$FILES/reference.tsv"
    cmp many.model "$FILES/world.model"
    diadem reads -q -t 1 --model many.model -o one.tsv "$FILES"/many_[12].fq
    diadem abundance profile -q -t 1 --model many.model -o one.profile one.tsv
    gzip -1 <"$FILES/many_1.fq" >1.gz
    bgzip -l 1 <"$FILES/many_2.fq" >2.gz
    for threads in 3 12; do
        diadem reads -q -t $threads --model many.model -o calls.tsv.gz 1.gz 2.gz
        gzip -dc calls.tsv.gz | cmp - one.tsv
        diadem reads -q -t $threads --model many.model <(cat 1.gz) <(cat 2.gz) | cmp - one.tsv
        diadem abundance profile -q -t $threads --model many.model calls.tsv.gz | cmp - one.profile
    done
}

@test "a chromosome is shared among the threads, in one command and in the chain" {
    {
        printf '>first\n%s\n>chromosome\n' "$(grep -v '^>' "$FILES/Beta_one.fa" | tr -d '\n' | cut -c 1-4000)"
        for _ in 1 2 3; do grep -v '^>' "$FILES/fasta.given" | tr -d N && echo; done
        cat "$FILES/fasta.given"
    } >assembly.fa
    diadem contigs -q -t 1 -o one.tsv assembly.fa
    diadem contigs -q -t 5 assembly.fa | cmp - one.tsv
    diadem kmerize -q -t 1 assembly.fa | diadem tfidf apply -t 1 | diadem mlp predict -q -t 1 -o one.tsv
    diadem kmerize -q -t 5 assembly.fa | diadem tfidf apply -t 5 | diadem mlp predict -q -t 5 | cmp - one.tsv
}
