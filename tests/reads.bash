# Shared by the tests of read classification. read_world.py describes the genomes and the reads.
setup_file() {
    export WORLD=$BATS_FILE_TMPDIR
    cd "$WORLD" || return
    python3 "$ROOT/tests/read_world.py" main
    diadem train -q -t 2 --host host.fa -o world.model reference.tsv
    classify world.model > calls.tsv
}

# classify MODEL [OPTION...]: the calls of the world's reads.
classify() {
    diadem reads -q --model "$@" "$WORLD/reads_1.fq" "$WORLD/reads_2.fq"
}

# called CALLS SOURCE TAXON: how many of the source's 100 pairs have a taxon that matches the pattern.
called() {
    awk -F'\t' -v source="$2|" -v taxon="^($3)\$" 'index($1, source) == 1 && $2 ~ taxon { n++ } END { print n + 0 }' "$1"
}

# column_of HEADING: each read's name and that cell, of the calls on standard input.
column_of() {
    awk -F'\t' -v heading="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == heading) at = i; next } { print $1 FS $at }'
}

# taxa MODEL READS: the taxon of each read, one a line.
taxa() {
    diadem reads -q --model "$@" | tail -n +2 | cut -f 2
}
