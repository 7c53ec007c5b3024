#!/usr/bin/env bats
# diadem-tiara beside Tiara itself, which `make deps-tiara` installs.
load ../common
load ../contigs

# More threads double its CPU time, and gain nothing.
real_tiara() {
    OMP_NUM_THREADS=1 "$DIADEM_DEPS/tiara/bin/tiara" "$@" >/dev/null
}

@test "on the packaged files, and on a fifth of them at every other k: the same labels, and probabilities within 1e-4 (--exact) and 0.05" {
    unpack_tiara_tests
    zcat test_data/*.fasta.gz | sed '/>/!y/acgtn/ACGTN/' >all.fa
    awk '/^>/ { n++ } n % 5 == 1' all.fa >fifth.fa
    for case in "all.fa 6 7" "fifth.fa 4 4" "fifth.fa 5 5" "fifth.fa 4 6"; do
        read -r input k1 k2 <<<"$case"
        options=(-i "$input" --k1 "$k1" --k2 "$k2" --pr -t 1)
        real_tiara "${options[@]}" -o theirs.txt
        grep -q '	organelle	' theirs.txt
        diadem-tiara "${options[@]}" -o ours.txt
        close_to 0.05 ours.txt theirs.txt
        diadem-tiara "${options[@]}" -o ours.txt --exact
        close_to 1e-4 ours.txt theirs.txt
    done
}

@test "on doubtful pieces, with other cutoffs: the same table, class files and statistics" {
    zcat "$EXAMPLE" | grep -v '>' | tr -d '\n' | fold -w 700 | awk '{ print ">piece" NR " of 700 "; print }' >in.fa
    options=(-i in.fa -m 600 -p 0.8 0.99 --tf all)
    real_tiara "${options[@]}" -o theirs/out.txt
    diadem-tiara "${options[@]}" -o ours/out.txt
    grep -q "	organelle	unknown" ours/out.txt
    diff -r -x log_out.txt ours theirs
    cmp <(sed '/^Models used/,$d' ours/log_out.txt) <(sed '/^Models used/,$d' theirs/log_out.txt)
}
