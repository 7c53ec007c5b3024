#!/usr/bin/env bats
# Tables of contig calls, truth and bins after a spreadsheet or an editor has saved them.
load common
load contigs

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    diadem contigs -q -o calls.tsv "$EXAMPLE"
    diadem evaluate contigs -q --truth "$TRUTH" -o scores.tsv calls.tsv
    export CALLS=$PWD/calls.tsv SCORES=$PWD/scores.tsv
}

@test "lines that end in a carriage return, and spaces around cells, change nothing" {
    diadem evaluate contigs --truth <(tr '\n' '\r' <"$TRUTH") <(tr '\n' '\r' <"$CALLS") | cmp - "$SCORES"
    sed '1!s/\t/ \t /g' "$CALLS" | diadem evaluate contigs --truth "$TRUTH" | cmp - "$SCORES"
}

@test "a table in BGZF needs its end block" {
    fails_with 1 "end block is missing" diadem abundance profile <(bgzip <"$CALLS" | head -c -28)
}

@test "a no-break space ends a contig's id, as it does in a table" {
    gzip -dc "$EXAMPLE" | sed 's/ /\xc2\xa0/g' | diadem contigs | cmp - "$CALLS"
    printf '>5\xc2\xb5m filter\nACGT\n' | diadem contigs | grep $'^5\xc2\xb5m\tshort'
}

@test "a length with a point between its thousands, and a row without an id, are refused" {
    fails_with 1 'line 2: 15.000 is not a number of bases' diadem abundance profile <(sed 's/\t15000\t/\t15.000\t/' "$CALLS")
    fails_with 1 "line 3: the id is empty" diadem evaluate contigs --truth <(sed '3s/^[^\t]*//' "$TRUTH") "$CALLS"
    fails_with 1 "line 2: the contig's name is empty" diadem contigs --bins <(printf 'contig,bin\n,a\n') "$EXAMPLE"
}

# bins_headed HEADER ROW: the bins' calls for a table whose rows are the awk expression ROW, of a contig $1 and its class $2.
bins_headed() {
    diadem contigs -q --bins <(printf '%b' "$1" && awk -v OFS='\t' "NR > 1 { print $2 }" "$TRUTH") "$EXAMPLE"
}

# shellcheck disable=SC2016 # awk's fields
@test "the bins' column is found under the binners' headings, or asked for" {
    bins_headed '' '$1, $2' >expected.tsv
    bins_headed 'contig\tlength\tmetabat2_bin\n' '$1, 900, $2' | cmp - expected.tsv
    bins_headed 'contig\tgenome\tbin\n' '$1, "g", $2' | cmp - expected.tsv
    bins_headed 'ContigName\tClusterId\nleft_out\t0\n' '$1, $2' | cmp - expected.tsv
    bins_headed 'clustername\tcontigname\n' '$2, $1' | cmp - expected.tsv
    bins_headed 'id\tcontig_id\tcluster_id\tbin_size\n' 'NR, $1, $2, 7' | cmp - expected.tsv
    bins_headed '@Version:0.9.1\n@SampleID:s\n@@SEQUENCEID\tTAXID\tBINID\n' '$1, 2, $2' | cmp - expected.tsv
    bins_headed 'contig\tbin\nleft_out\t-1\nalso\tNA\n' '$1, $2' | cmp - expected.tsv
    bins_headed 'contig\tgroup\n' '$1, $2' | cmp - expected.tsv
    fails_with 1 'both "metabat_bin" and "vamb cluster"' bins_headed 'contig\tmetabat_bin\tvamb cluster\n' '$1, $2, $2'
    fails_with 1 'has no column "bin"; give' bins_headed 'contig\tlength\n' '$1, 900'
    fails_with 1 'has no column "bin"; give' bins_headed 'contig\tlength\tgroup\n' '$1, 900, $2'
    fails_with 1 'but one named "bni"' bins_headed 'contig\tgenome\tbni\n' '$1, "g", $2'
    fails_with 1 'could be a bin or a length' bins_headed '' '$1, 900, $2'
}

@test "a bin's name that a spreadsheet would run is refused, from a table or a folder" {
    fails_with 1 'line 1: the name "=1+1" begins with =' diadem contigs -o out --bins <(printf 'a\t=1+1\n') "$EXAMPLE"
    mkdir bins
    cp "$EXAMPLE" bins/=1+1.fa.gz
    fails_with 1 'the name "=1+1" begins with =' diadem contigs -o out --bins bins
    fails_with 1 'the name "=1+1" begins with =' diadem contigs -o out --bins bins "$EXAMPLE"
    nothing_written out
}

# noted SEPARATOR NOTE NOTE: the scores by a truth with two more columns, which hold the notes in its lines 3 and 4.
noted() {
    diadem evaluate contigs -q "$CALLS" --truth <(awk -v OFS="$1" -v a="$2" -v b="$3" \
        '{ print $1, $2, NR == 3 ? a : NR == 4 ? b : "note" OFS "more" }' "$TRUTH")
}

@test "stray quotes never swallow a row or a cell" {
    for separator in $'\t' ',' ';'; do
        fails_with 1 "line 3: a quote here and one on line 4" noted "$separator" '"' '"'
        fails_with 1 "line 3: a quote here and one on line 4" noted "$separator" '"about 5' '12"'
        fails_with 1 "line 3: a quote here and one on line 4" noted "$separator" "\"${separator}x" '"deep'
        fails_with 1 "line 3: a quote is never closed" noted "$separator" '"' x
        fails_with 1 "line 3: two quotes would make one cell" noted "$separator" "\"$separator\"" x
        noted "$separator" '5" core' '12"' | cmp - "$SCORES"
        noted "$separator" '"two\nlines"' '"a ""b"""' | cmp - "$SCORES"
    done
    noted , '"one, two\nthree, four",x' '",",x' | cmp - "$SCORES"
}

@test "a file that is passed over in a folder of bins is named" {
    mkdir bins
    example_of plastid >bins/one.fa
    touch bins/two.fa.txt bins/.hidden
    diadem contigs --bins bins -o bins.tsv 2>said
    grep -q 'bins: passed over, as no genomes .*: two.fa.txt$' said
}
