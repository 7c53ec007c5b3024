#!/usr/bin/env bats
# Calls in the light of the sample's own mix, and the class `virus` in every output.
load common
load contigs

# stages BACTERIA: the tables of both stages for so many clear bacteria, and the rows on standard input.
stages() {
    {
        echo sequence_id length organelle bacteria unknown archaea eukarya virus
        seq -f 'b%.0f 2000 0 0.9999 0 0.0001 0 0' "$1"
        cat
    } | tr ' ' '\t' >stage1.tsv
    awk -v OFS='\t' 'NR == 1 { print $1, $2, "plastid", "unknown", "mitochondrion" }
        NR > 1 && $3 >= 0.15 { print $1, $2, 1, 0, 0 }' stage1.tsv >stage2.tsv
}

doubtful_rows() {
    cat <<'END'
clear_plastid 2000 0.9995 0.0005 0 0 0 0
weak_plastid 2000 0.8 0.2 0 0 0 0
weak_eukaryote 2000 0 0.1 0 0 0.9 0
long_eukaryote 200000 0 0.1 0 0 0.9 0
torn 2000 0 0.5 0 0 0.5 0
prokaryote 2000 0 0.45 0 0.55 0 0
repeat 2000 0 0.05 0.95 0 0 0
virus 2000 0 0.0005 0 0 0 0.9995
END
}

# odd_calls OPTION...: the final classes of the rows that are no clear bacteria.
odd_calls() {
    diadem merge "$@" stage1.tsv stage2.tsv | final_classes | grep -v '^b[0-9]' | cut -f 2 | xargs
}

OWN_CALLS="plastid plastid eukarya eukarya unknown prokarya unknown virus"

@test "the mix settles doubt, makes a call that it overturns unknown, and leaves clear calls alone" {
    doubtful_rows | stages 5000
    [[ $(odd_calls --prior equal) == "$OWN_CALLS" ]]
    [[ $(odd_calls) == "plastid unknown unknown eukarya bacteria bacteria unknown virus" ]]
    cmp <(diadem merge stage1.tsv stage2.tsv | cut -f 1,4-) <(diadem merge --prior equal stage1.tsv stage2.tsv | cut -f 1,4-)
    [[ $(diadem merge stage1.tsv stage2.tsv | tail -n 8 | cut -f 14 | xargs) == "$OWN_CALLS" ]]
    fails_with 2 "sample" diadem merge --prior flat stage1.tsv stage2.tsv
}

@test "a small file keeps its own calls, and so does a class that is common in its sample" {
    doubtful_rows | stages 90
    [[ $(odd_calls) == "$OWN_CALLS" ]]
    { seq -f 'b0%.0f 2000 0 0.0001 0 0 0.9999 0' 3000 && doubtful_rows | grep weak; } | stages 3000
    [[ $(odd_calls) == "unknown eukarya" ]]
}

@test "bins take each contig's own call" {
    doubtful_rows | stages 5000
    printf 'weak_plastid\tone\nvirus\ttwo\n' >bins.tsv
    diadem merge --bins bins.tsv stage1.tsv stage2.tsv >bin_calls.tsv
    [[ $(final_classes <bin_calls.tsv | xargs) == "one plastid two virus" ]]
    [[ $(cut -f 11,15 bin_calls.tsv | xargs) == "plastid virus 1.0000 0.0000 0.0000 1.0000" ]]
}

# An assembly of 9 Mbp, more than waits in memory: bacteria, and a few pieces of the other classes.
write_assembly() {
    zcat "$ROOT"/examples/reads/genomes/* | grep -v '>' | tr -d '\n' | fold -w 600 >bacteria
    { for _ in {1..36}; do cat bacteria && echo; done; bases_of 'eukarya plastid' | cut -c1-150000 | fold -w 600; } |
        awk 'NF { print ">c" NR " note\n" $0 }' >assembly.fa
}

@test "one command, the chain and any order of the contigs give the same calls and files" {
    write_assembly
    diadem contigs -m 500 --split one assembly.fa >calls.tsv
    [[ $(awk '$2 == "unknown" && $14 != "unknown"' calls.tsv | wc -l) -gt 10 ]]
    run_chain "$BUILT_IN" assembly.fa -m 500
    diadem merge stage1.tsv stage2.tsv | cmp - calls.tsv
    diadem split --calls calls.tsv -o chain assembly.fa
    diff -r one chain
    paste - - <assembly.fa | tac | tr '\t' '\n' | diadem contigs -m 500 -t 3 | sort | cmp - <(sort calls.tsv)
}

@test "Tiara's weights judge each contig alone, unless asked" {
    write_assembly
    sed -i -n '1~16{N;p}' assembly.fa
    diadem contigs -m 500 --model "$TIARA" assembly.fa >default.tsv
    diadem contigs -m 500 --model "$TIARA" --prior equal assembly.fa | cmp - default.tsv
    diadem contigs -m 500 --model "$TIARA" --prior sample assembly.fa >sample.tsv
    run ! cmp default.tsv sample.tsv
}

@test "the rows wait in TMPDIR and not in memory, and leave nothing there" {
    peak() {
        stages "$1" </dev/null
        TMPDIR=$PWD/scratch /usr/bin/time -f %M diadem merge -q -o calls.tsv stage1.tsv stage2.tsv 2>&1
    }
    mkdir scratch
    [[ $(peak 800000) -lt $(($(peak 100000) + 10000)) && -z $(ls -A scratch) ]]
    fails_with 1 "TMPDIR" env TMPDIR="$PWD/missing" diadem merge -o out stage1.tsv stage2.tsv
    nothing_written out
}

@test "a virus has a file, a row in the summary and a score of its own" {
    doubtful_rows | grep -e virus -e repeat | stages 0
    diadem merge stage1.tsv stage2.tsv >calls.tsv
    printf ">%s\n$(bases_of bacteria | cut -c1-2000)\n" repeat virus | diadem split --calls calls.tsv -o classes
    [[ $(grep -h '>' classes/virus.fa) == ">virus" && $(grep -h '>' classes/unknown.fa) == ">repeat" ]]
    diadem abundance profile calls.tsv | grep -P '^virus\t1\t2000\t50'
    diadem evaluate contigs --truth <(printf 'contig,class\nrepeat,virus\nvirus,virus\n') calls.tsv | grep -P '^called\tall\tvirus\t2\t1\t1\t'
}
