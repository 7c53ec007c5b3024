#!/usr/bin/env bats
# Assembly graphs in GFA.
load common
load contigs

# segment NAME CLASS:FROM-TO...; path NAME...: lines of GFA.
segment() {
    printf 'S\t%s\t%s\n' "$1" "$(joined "$@" | sed 1d | tr -d '\n')"
}

path() {
    for ((; $# > 1; )); do
        printf 'L\t%s\t+\t%s\t-\t0M\n' "$1" "$2"
        shift
    done
}

@test "short segments take the class that their neighbours agree on, are marked, and are coloured for Bandage" {
    diadem contigs --bandage colours.csv --split classes "$GRAPH" >calls.tsv
    [[ $(final_classes <calls.tsv | cut -f 2 | xargs) == 'bacteria bacteria bacteria bacteria plastid plastid plastid short short' ]]
    [[ $(columns_of from_neighbours <calls.tsv | xargs) == 'no yes yes no no yes no no no' ]]
    [[ $(columns_of own_class bac <calls.tsv | sed -n 2p) == 'short n/a' ]]
    [[ $(sed -n '1p; 3p; 6p' colours.csv | paste -sd' ') == 'Name,Colour,Class,From neighbours 2,#0072b2,bacteria,yes 5,#009e73,plastid,no' ]]
    zcat "$GRAPH" | awk '$1 == "S" && $2 ~ /[567]/ { print ">" $2, $4 "\n" $3 }' | cmp - classes/plastid.fa

    diadem split --calls calls.tsv -o again "$GRAPH"
    diff -r classes again
    run_chain "$BUILT_IN" "$GRAPH"
    diadem merge --graph "$GRAPH" --bandage chain.csv stage1.tsv stage2.tsv | cmp - calls.tsv
    cmp chain.csv colours.csv
    diadem split --calls calls.tsv --organism plastid --confidence 0 -o clean.fa "$GRAPH"
    [[ $(grep -c '>' clean.removed.fa) == 4 ]]
}

@test "doubt is settled, kin agree on their group, and neither a call nor a mixed segment is touched" {
    {
        segment b bacteria:1-8000 && segment a archaea:1-8000 && segment e eukarya:1-8000
        segment m mitochondrion:1-8000 && segment p plastid:1-8000
        for name in kin organelles beside_mixed; do segment $name eukarya:1-200; done
        segment mixed eukarya:1-30000 bacteria:1-20000
        printf 'S\trepeat\t%s\n' "$(printf 'GGAAT%.0s' {1..400})"
        path a kin b e repeat && path m organelles p && path mixed beside_mixed
    } >in.gfa
    diadem contigs in.gfa >calls.tsv
    [[ $(columns_of class_fst_stage from_neighbours <calls.tsv | paste -sd,) == \
        'bacteria no,archaea no,eukarya no,organelle no,organelle no,prokarya yes,organelle yes,short no,eukarya no,eukarya yes' ]]
}

@test "only near calls count, and a virus is followed unless it is joined to a cell's genome" {
    {
        printf 'sequence_id\tlength\torganelle\tbacteria\tunknown\tarchaea\teukarya\tvirus\n'
        printf '%s\t5000\t0\t%s\t0\t0\t%s\t%s\n' cell 1 0 0 host 1 0 0 fungus 0 1 0 prophage 0 0 1 phage 0 0 1 weak 0.8 0.2 0
        printf '%s\t100\tn/a\tn/a\tn/a\tn/a\tn/a\tn/a\n' {1..15} in_prophage in_phage by_weak
    } >stage1.tsv
    printf 'sequence_id\tlength\tplastid\tunknown\tmitochondrion\n' >stage2.tsv
    { path cell {1..15} fungus && path host prophage in_prophage && path phage in_phage && path weak by_weak; } >in.gfa
    [[ $(diadem merge --graph in.gfa stage1.tsv stage2.tsv | columns_of class_fst_stage | tail -n 18 | uniq -c | xargs) == \
        '1 bacteria 13 short 1 eukarya 1 short 1 virus 1 short' ]]
}

@test "a graph gives the same calls however it is saved or ordered, and from a pipe" {
    diadem contigs "$GRAPH" >expected.tsv
    zcat "$GRAPH" >clean.gfa
    { printf '\xef\xbb\xbf# made by hand\n\n' && sed 's/$/\r/' clean.gfa | head -c -2; } >windows.gfa
    { grep ^L clean.gfa && printf 'P\tx\t1+,2+\t*\n' && grep ^S clean.gfa | awk -v OFS='\t' '{ print $1, $2, tolower($3) }'; } >links_first.gfa
    bgzip -c clean.gfa >bgzf.gfa
    for file in *.gfa; do
        diadem contigs --prior equal "$file" | cmp - expected.tsv
        diadem contigs -t 3 < <(cat "$file") | cmp - expected.tsv
    done
    [[ $(printf 'H\tVN:Z:1.0\n' | diadem contigs) == "$(head -n 1 expected.tsv)" ]]
}

@test "segments across blocks, among many links, are read as their FASTA is" {
    python3 -c '
import random
random.seed(1)
with open("in.gfa", "w") as graph, open("in.fa", "w") as fasta:
    for n in range(3000):
        bases = "".join(random.choices("ACGT", k=1_300_000 if n == 700 else random.choice([1, 2, 60, 1500])))
        tags = random.choice([[], ["KC:i:9"], ["LN:i:1", "xx:Z:a b"]])
        print("S", f"s{n}", bases, *tags, sep="\t", file=graph)
        print(f">s{n}", *tags, file=fasta)
        print(bases, file=fasta)
        graph.writelines(f"L\ts{n}\t+\ts{random.randrange(3000)}\t-\t0M\n" for _ in range(random.choice([0, 1, 9000 * (n == 5)])))'
    diadem contigs -t 4 -m 2000000 --split graph in.gfa >/dev/null
    cmp graph/short.fa in.fa
}

@test "a graph that cannot be used is refused by line and cause" {
    refused() {
        printf '%b\n' "$2" >in.gfa
        fails_with 1 "$1" diadem contigs "${@:3}" -o out.tsv in.gfa && nothing_written out.tsv
    }
    refused 'line 2: the segment has no bases' 'H\tVN:Z:1.0\nS\tutg1\t*\tLN:i:5000'
    refused 'line 1: holds a lone carriage return' 'H\tVN:Z:1.0\rS\t1\tACGT'
    refused 'this is not FASTA' 'C\tread1\t562\t150\t562:116'
    refused 'this is not FASTA' 'H\t0\t250\t99.6'
    refused 'as in GFA 2' 'H\tVN:Z:2.0\nS\t1\t4\tACGT'
    refused "line 1 (\"1\"): 'E' is not a DNA letter" 'S\t1\tMEEP'
    refused 'line 2: a link needs two segments' 'S\t1\tACGT\nL\t1\t+\t1'
    refused 'line 2: is no line of a GFA graph' 'S\t1\tACGT\n>2\nACGT'
    refused 'a link leads to "2", which is not among the segments' 'S\t1\tACGT\nL\t1\t+\t2\t+\t0M'
    refused 'two segments are named "1"' 'S\t1\tACGT\nS\t1\tACGT'
    refused 'begins with +, which spreadsheets' 'S\t+1+1\tACGT' --bandage out.csv
    refused 'holds a comma' 'S\ta,b\tACGT' --bandage out.csv
    refused 'is not a GFA graph, which --bandage needs' '>1\nACGT' --bandage out.csv
    fails_with 1 'is an assembly graph, not reads' diadem reads --model "$ROOT/tests/data/released/reads.3.model" "$GRAPH"
    run_chain "$BUILT_IN" "$FUNGUS"
    fails_with 1 'is not a GFA graph' diadem merge --graph "$FUNGUS" stage1.tsv stage2.tsv
    fails_with 1 'a link leads to "1"' diadem merge --graph "$GRAPH" stage1.tsv stage2.tsv
}
