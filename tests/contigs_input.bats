#!/usr/bin/env bats
# Contigs and models as users really bring them.
load common
load contigs

setup_file() {
    zcat "$EXAMPLE" | awk '/^>/ { n++ } n <= 45' >"$BATS_FILE_TMPDIR/clean.fa"
    diadem contigs -o "$BATS_FILE_TMPDIR/clean.tsv" "$BATS_FILE_TMPDIR/clean.fa"
}

clean() {
    cat "$BATS_FILE_TMPDIR/clean.fa"
}

# The contigs on standard input, saved to a file, give the clean file's calls.
same_as_clean() {
    cat >variant.dat
    diadem contigs variant.dat | cmp - "$BATS_FILE_TMPDIR/clean.tsv"
}

# refused TEXT: the contigs on standard input fail with one line that names the file, and leave no output.
refused() {
    cat >bad.fa
    fails_with 1 "$1" diadem contigs --split classes -o calls.tsv bad.fa
    # shellcheck disable=SC2154 # bats sets stderr
    [[ $stderr == "diadem contigs: bad.fa: "* && $stderr != *$'\n'* ]]
    nothing_written calls.tsv
    nothing_written classes/bacteria.fa
}

@test "gzip is told by content: one member, several, padded, or BGZF" {
    clean | gzip | same_as_clean
    { head -c 100001 "$BATS_FILE_TMPDIR/clean.fa" | gzip && gzip </dev/null && clean | tail -c +100002 | gzip; } | same_as_clean
    { clean | gzip && head -c 512 /dev/zero; } | same_as_clean
    clean | bgzip | same_as_clean
    clean >plain.fa.gz
    diadem contigs plain.fa.gz | cmp - "$BATS_FILE_TMPDIR/clean.tsv"
}

@test "standard input, process substitution, and options after the file name" {
    clean | diadem contigs - | cmp - "$BATS_FILE_TMPDIR/clean.tsv"
    clean | gzip | diadem contigs | cmp - "$BATS_FILE_TMPDIR/clean.tsv"
    diadem contigs <(clean | bgzip) -t 2 -o calls.tsv.gz
    zcat calls.tsv.gz | cmp - "$BATS_FILE_TMPDIR/clean.tsv"
}

@test "line ends, widths, blank lines and byte-order marks" {
    clean | sed 's/$/\r/' | same_as_clean
    clean | sed 's/$/\r\n\r/' | same_as_clean
    { printf '\n\n' && clean | sed 's/$/\n/'; } | same_as_clean
    clean | sed 's/^>/\xef\xbb\xbf>/' | same_as_clean
    clean | one_line_each | tr '\t' '\n' | same_as_clean
    clean | sed '/>/!s/./&\n/g' | same_as_clean
    clean | sed '/>/!s/.\{10\}/& /g' | same_as_clean
    clean | head -c -1 | same_as_clean
}

@test "lower case, U for T, long headers and tabs in headers" {
    clean | sed '/>/!y/ACGT/acgt/' | same_as_clean
    clean | sed '/>/!y/T/U/' | same_as_clean
    clean | sed '/>/s/ /\t/g' | same_as_clean
    clean | sed "1s/\$/ $(printf 'long%.0s' {1..20000})/" | same_as_clean
}

@test "IUPAC codes are skipped like N" {
    clean | sed '/>/!s/^.\{11\}/NNNNNNNNNNN/;n;n;n;n' | diadem contigs >expected.tsv
    clean | sed '/>/!s/^.\{11\}/RYSWKMbdhvn/;n;n;n;n' | diadem contigs | cmp - expected.tsv
}

@test "contigs as FASTQ or unaligned BAM" {
    clean | one_line_each | awk -F'\t' '{ print "@" substr($1, 2); print $2; print "+"; gsub(/./, "I", $2); print $2 }' >in.fq
    same_as_clean <in.fq
    samtools import -0 in.fq -O bam | same_as_clean
}

@test "an empty file, an empty gzip and only short contigs give complete output" {
    head -n 1 "$BATS_FILE_TMPDIR/clean.tsv" >header.tsv
    : >empty.fa
    gzip -k empty.fa
    for file in empty.fa empty.fa.gz; do
        diadem contigs $file | cmp - header.tsv
        run_chain "$BUILT_IN" $file
        diadem merge stage1.tsv stage2.tsv | cmp - header.tsv
    done
    [[ $(clean | diadem contigs -m 20000 | cut -f 2,3,5 | tail -n +2 | uniq -c | xargs) == "45 short n/a n/a" ]]
}

@test "a contig of only N, or shorter than k, is unknown and never nan" {
    { echo ">gap" && printf 'N%.0s' {1..12000} && printf '\n>tiny\nACG\n>empty\n'; } >in.fa
    for model in "$BUILT_IN" "$TIARA"; do
        diadem contigs --model "$model" -m 0 in.fa >calls.tsv
        [[ $(tail -n +2 calls.tsv | cut -f 2,5-9 | uniq -c | xargs) == "3 unknown 0.000000 0.000000 0.000000 0.000000 1.000000" ]]
    done
}

@test "a scaffold's gap does not dilute its call" {
    { echo ">scaffold" && bases_of archaea | cut -c1-10000 && printf 'N%.0s' {1..50000}; } >in.fa
    for model in "$BUILT_IN" "$TIARA"; do
        diadem contigs --model "$model" in.fa | grep -q "^scaffold	archaea	"
    done
}

@test "a missing file, a folder and a URL are refused" {
    fails_with 1 "absent.fa: No such file" diadem contigs -o calls.tsv absent.fa
    fails_with 1 "is a folder" diadem contigs -o calls.tsv .
    fails_with 1 "No such file" diadem contigs -o calls.tsv "file://$EXAMPLE"
    nothing_written calls.tsv
}

@test "cut or damaged gzip, BGZF and FASTQ are refused" {
    clean | gzip >in.gz
    clean | bgzip >in.bgz
    head -c 50000 in.gz | refused "gzip data is cut short"
    head -c -3 in.gz | refused "gzip data is cut short"
    { head -c -8 in.gz && printf 'WRONGSUM'; } | refused "gzip data is damaged"
    head -c -28 in.bgz | refused "end block is missing"
    printf '@a\nACGT\n+\nIIII\n@b\nACGT\n' | refused 'record 2 ("b"): the FASTQ record is cut short'
    printf '@a\nACGT\n+\nII' | refused "cut short"
}

@test "protein and other text are refused with the record and the cause" {
    printf '>dna\nACGT\n>p1 kinase\nMKTLLILAVV*\n' | refused "record 2 (\"p1\"): 'L' is not a DNA letter; is this protein?"
    printf 'LOCUS x\n>a\nACGT\n' | refused "this is not FASTA"
    printf '>a\nACGT>b\nACGT\n' | refused "were files joined"
    printf '>a\rACGT\r' | refused "lone carriage return"
    printf '>a\nACGT\n' | iconv -t UTF-16 | refused "UTF-16"
    { printf '>' && head -c 2000000 /dev/zero | tr '\0' x; } | refused "longer than 1 MB"
}

@test "bzip2, xz and zstd are refused with the way to pipe them in" {
    for packer in bzip2 xz zstd; do
        clean | $packer >packed
        refused "\`$packer -dc FILE |\`" <packed
    done
}

@test "a full disk is an error, and an existing output is kept" {
    fails_with 1 "No space left" diadem contigs -o /dev/full "$EXAMPLE"
    fails_with 1 "No space left" bash -c "diadem contigs '$EXAMPLE' >/dev/full"
    echo earlier >calls.tsv
    fails_with 1 "File too large" bash -c "ulimit -f 64; diadem contigs --split classes -o calls.tsv '$EXAMPLE'"
    [[ $(<calls.tsv) == earlier ]]
    nothing_written classes/bacteria.fa
}

@test "an output that names the input is refused" {
    clean >in.fa
    ln -s in.fa link.fa
    fails_with 1 "is also an input" diadem contigs -o link.fa in.fa
    clean | cmp - in.fa
}

@test "a damaged model, a newer one and one of the wrong kind are refused" {
    cp -r "$BUILT_IN" model
    file=$(echo model/stage1.*)
    cp "$file" whole
    classify() { diadem contigs --model model -o calls.tsv "$EXAMPLE"; }
    head -c -100 whole >"$file"
    fails_with 1 "the model is damaged: it is cut short" classify
    { head -c 100000 whole && printf 'oops' && tail -c +100005 whole; } >"$file"
    fails_with 1 "fails its checksum" classify
    LC_ALL=C sed '1s/"diadem_format":"2"/"diadem_format":"9"/' whole >"$file"
    fails_with 1 "format version 9, newer than" classify
    diadem kmerize "$EXAMPLE" | diadem tfidf fit -o "$file"
    fails_with 1 "is a model for idf, not for contigs" classify
    clean >"$file"
    fails_with 1 "is not a model" classify
    fails_with 1 "is not a contig model" diadem contigs --model . "$EXAMPLE"
    nothing_written calls.tsv
}

@test "a wrong call has status 2" {
    fails_with 2 "unknown option --nonsense" diadem contigs --nonsense "$EXAMPLE"
    fails_with 2 "takes a number" diadem contigs -t 0 "$EXAMPLE"
    fails_with 2 "takes a whole number" diadem contigs -m 1.000 "$EXAMPLE"
    fails_with 2 "one argument too many" diadem contigs "$EXAMPLE" "$EXAMPLE"
    fails_with 2 "unknown command" diadem contig
}
