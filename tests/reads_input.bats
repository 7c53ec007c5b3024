#!/usr/bin/env bats
# Reads as users really have them, through diadem lstmattn predict.
load common
load lstmattn

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    import_checkpoint 4
    for mate in 1 2; do
        reference reads $mate 40 60 150 >r$mate.fa
        paste - - <r$mate.fa | awk '{ q = $2; gsub(/./, "I", q); print "@" substr($1, 2) "\n" $2 "\n+\n" q }' >r$mate.fq
    done
    predict r1.fa >single.tsv
    predict r1.fa r2.fa >paired.tsv
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/* .
}

predict() {
    diadem lstmattn predict -q --probabilities --model k4.model "$@"
}

# as_single FILE, as_paired FILE...: the same calls as for the clean files.
as_single() {
    predict "$@" | cmp - single.tsv
}

as_paired() {
    predict "$@" | cmp - paired.tsv
}

# refused TEXT ARGUMENTS...: status 1, one line, and no output.
refused() {
    fails_with 1 "$1" predict -o calls.tsv "${@:2}"
    # shellcheck disable=SC2154 # set by bats
    [[ $stderr != *$'\n'* ]]
    nothing_written calls.tsv
}

# interleave A B: two FASTQ files, record by record.
interleave() {
    paste <(paste - - - - <"$1") <(paste - - - - <"$2") | tr '\t' '\n'
}

@test "reads: there is a row for each, in order, and mates change the result" {
    [[ $(tail -n +2 single.tsv | cut -f 1 | xargs) == "$(echo r{0..39})" ]]
    run -1 cmp -s single.tsv paired.tsv
}

@test "reads: FASTQ and unaligned BAM" {
    as_single r1.fq
    as_paired r1.fq r2.fa
    samtools import -0 r1.fq -o single.bam
    as_single single.bam
    samtools import -1 r1.fq -2 r2.fq -o paired.bam
    as_paired paired.bam
}

@test "reads: gzip by content, multi-member and BGZF" {
    gzip <r1.fq >unsuffixed.fq
    as_single unsuffixed.fq
    cp r1.fq plain.fq.gz
    as_single plain.fq.gz
    { head -c 999 r1.fq | gzip && tail -c +1000 r1.fq | gzip; } >members.gz
    as_single members.gz
    bgzip <r1.fq >blocks.gz
    as_single blocks.gz
}

@test "reads: FASTQ in BGZF needs no end block, unless its writer plainly stopped early" {
    for mate in 1 2; do
        for part in 1,80p "81,\$p"; do sed -n "$part" r$mate.fq | bgzip | head -c -28; done >open$mate.gz
    done
    as_single open1.gz
    as_paired open1.gz open2.gz
    # Records of 16 bytes end where a block does. These are the blocks that a killed run has written.
    printf '@%04d\nACG\n+\nIII\n' {1..8160} | diadem workflow scatter --reads -n 1 -o whole -
    head -c -28 whole/001_1.gz >killed.gz
    refused "its end block is missing" killed.gz
}

@test "reads: standard input, process substitution, and options after file names" {
    gzip <r1.fq | as_single -
    as_single <r1.fa
    as_paired <(gzip <r1.fq) <(cat r2.fq)
    diadem lstmattn predict r1.fq r2.fq --model k4.model --probabilities -q | cmp - paired.tsv
}

@test "reads: CRLF, a byte-order mark, blank lines and no final newline" {
    for file in r1.fa r1.fq; do
        sed 's/$/\r/' $file | as_single -
        { printf '\xef\xbb\xbf' && cat $file; } | as_single -
        { echo && sed 's/^[>@]r/\n&/' $file && echo; } | as_single -
        head -c -1 $file | as_single -
    done
    sed 's/$/\r\n\r/' r1.fa | as_single -
}

@test "reads: any line width, lower case, U for T, and IUPAC codes" {
    fold -w 7 r1.fa | as_single -
    fold -w 50 r1.fq | as_single -
    tr ACGTN acgtn <r1.fq | as_single -
    tr T U <r1.fq | as_single -
    grep -q N r1.fq
    for code in R Y K M S W B D H V; do
        tr N $code <r1.fq | as_single -
    done
}

@test "reads: long headers, and tabs in headers" {
    sed "1~4s/\$/ $(printf 'x%.0s' {1..20000})/" r1.fq | as_single -
    sed '1~2s/$/\tBC:Z:ACGT\tmore/' r1.fa | as_single -
}

@test "reads: interleaved, /1 and /2, and Casava names" {
    interleave r1.fq r2.fq | as_paired -
    for suffix in '/MATE' ' MATE:N:0:ACGT'; do
        for mate in 1 2; do
            sed "1~4s|\$|${suffix/MATE/$mate}|" r$mate.fq >named$mate.fq
        done
        as_paired named1.fq named2.fq
        interleave named1.fq named2.fq | as_paired -
    done
}

@test "reads: an empty file or an empty gzip gives a header" {
    : >empty
    gzip <empty >empty.gz
    for file in empty empty.gz; do
        predict $file | cmp - <(head -n 1 single.tsv)
        predict $file $file | cmp - <(head -n 1 single.tsv)
    done
}

@test "reads: all or none classified" {
    [[ $(predict --threshold 0 r1.fq | cut -f 3 | sort -u | xargs) == "rank species" ]]
    [[ $(predict --threshold 1 r1.fq | cut -f 3 | sort -u | xargs) == "rank unclassified" ]]
}

@test "reads: one that is empty, shorter than k or only N is unclassified" {
    printf '@empty\n\n+\n\n@short\nACG\n+\nIII\n@gaps\nNNNNNNNN\n+\nIIIIIIII\n' | predict --threshold 0 - >calls.tsv
    [[ $(cut -f 1 calls.tsv | xargs) == "read_id empty short gaps" ]]
    [[ $(tail -n +2 calls.tsv | cut -f 2- | uniq | xargs) == "unclassified unclassified 0.0000$(printf ' 0.000000%.0s' {1..5})" ]]
}

@test "reads: a missing file is refused" {
    refused "missing.fq: No such file" missing.fq
    refused "missing.fq: No such file" r1.fq missing.fq
}

@test "reads: cut gzip, BGZF, BAM and FASTQ are refused" {
    gzip <r1.fq | head -c -20 >cut.gz
    refused "cut.gz: " cut.gz
    bgzip <r1.fa | head -c -28 >no_end.gz
    refused "no_end.gz: record 40: the BGZF data is cut short" no_end.gz
    bgzip <r1.fq | head -c -29 >in_block.gz
    refused "in_block.gz: " in_block.gz
    head -n -1 r1.fq | bgzip | head -c -28 >in_record.gz
    refused "in_record.gz: record 40" in_record.gz
    samtools import -0 r1.fq -O bam | head -c -28 >no_end.bam
    refused "no_end.bam: " no_end.bam
    for lines in 1 2 3; do
        head -n -$lines r1.fq >cut.fq
        refused "cut.fq: record 40" cut.fq
    done
    head -c -10 r1.fq >cut.fq
    refused "cut.fq: record 40" cut.fq
}

@test "reads: mates whose names or counts disagree are refused" {
    sed 's/^@r7$/@other/' r2.fq >renamed.fq
    refused '"other"' r1.fq renamed.fq
    head -n -4 r2.fq >fewer.fq
    refused "fewer.fq" r1.fq fewer.fq
    refused "fewer.fq" fewer.fq r1.fq
}

@test "reads: protein, and what is no sequence file, are refused" {
    printf '>p1\nMKVLAAGIVGLLLAQWEFPHTRS\n' >protein.fa
    refused "protein.fa: record 1" protein.fa
    refused "single.tsv: " single.tsv
    refused "k4.model: " k4.model
}

@test "reads: bzip2, xz and zstd are refused, with the way to pipe them in" {
    for program in bzip2 xz zstd; do
        $program <r1.fq >packed
        refused "$program -dc" packed
    done
}

@test "reads: a model that is damaged, of the wrong kind or of a newer version is refused" {
    head -c -100 k4.model >bad.model
    refused "bad.model: " --model bad.model r1.fq
    refused "r1.fa: " --model r1.fa r1.fq
    edit_model k4.model bad.model 'metadata["kind"] = "contigs"'
    refused "contigs" --model bad.model r1.fq
    edit_model k4.model bad.model 'metadata["diadem_format"] = "99"'
    refused "newer" --model bad.model r1.fq
}

@test "reads: a full disk is an error, and leaves no other output" {
    fails_with 1 "No space left" predict -o /dev/full --attention weights.tsv r1.fq
    nothing_written weights.tsv
}
