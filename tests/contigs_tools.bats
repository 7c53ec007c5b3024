#!/usr/bin/env bats
# The single contig tools, and their agreement with `diadem contigs` and with a NumPy reference.
load common
load contigs

reference() {
    python "$ROOT/tests/reference/contigs.py" "$@"
}

# Real contigs, and the awkward ones: gaps, low complexity, a gene across the whole contig.
awkward_contigs() {
    zcat "$EXAMPLE" | awk '/^>/ && ++n > 12 { done = 1 } !done'
    echo ">gaps" && bases_of bacteria | cut -c1-9000 | fold -w 700 | sed 's/^.../NRn/'
    echo ">homopolymer" && printf 'A%.0s' {1..7400} && echo
    echo ">repeat" && printf 'GCA%.0s' {1..2100} && echo
}

@test "counts equal the reference's, for plain and canonical k-mers and for reading frames" {
    awkward_contigs >in.fa
    for k in 1 4 7; do
        cmp <(diadem kmerize -k $k in.fa | diadem kmerize --text) <(reference features $k in.fa)
    done
    diadem kmerize -k 6 --canonical --frames --cover in.fa | diadem kmerize --text >ours.tsv
    reference features 6 in.fa canonical frames cover | cmp - ours.tsv
    grep -q "^homopolymer	0	7400	7395	" ours.tsv
}

@test "probabilities equal the reference's: closely with --exact, and within 0.05 by default" {
    awkward_contigs >in.fa
    for file in "$BUILT_IN"/stage?.k*.safetensors "$TIARA"/stage1.k[46].safetensors "$TIARA"/stage2.k7.safetensors; do
        stage=$(basename "$file" | cut -c6)
        reference predict "$file" in.fa >expected.tsv
        EXACT=1 run_stage "$stage" "$file" -m 0 in.fa | cut -f 1-8 >exact.tsv
        close_to 1e-4 exact.tsv expected.tsv
        run_stage "$stage" "$file" -m 0 in.fa | cut -f 1-8 >default.tsv
        close_to 0.05 default.tsv expected.tsv
    done
}

@test "tfidf fit counts every k-mer of a fragment, and apply scales to unit length" {
    printf '>a\nAAAC\n>b\nAAGG\n>c\nNNNN\n' | diadem kmerize -k 1 -o counts.stream
    diadem tfidf fit -o idf.safetensors counts.stream
    diadem tfidf apply --idf idf.safetensors counts.stream | diadem kmerize --text >ours.tsv
    python -c 'import math
rare = math.log(3 / 2) + 1
print("sequence_id\tstart\tend\tA\tC\tG\tT")
for name, values in ("a", [3, rare, 0, 0]), ("b", [2, 0, 2 * rare, 0]), ("c", [0, 0, 0, 0]):
    print(name, 0, 4, *(value / (math.hypot(*values) or 1) for value in values), sep="\t")' >expected.tsv
    close_to 1e-6 ours.tsv expected.tsv
}

@test "the chain of tools gives the same bytes as diadem contigs, at any cutoff" {
    # Pieces of 600 bases leave many contigs in doubt.
    { zcat "$EXAMPLE" && zcat "$EXAMPLE" | grep -v '>' | tr -d '\n' | fold -w 600 | sed 's/^/>same_id\n/'; } >in.fa
    for model in "$BUILT_IN" "$TIARA"; do
        run_chain "$model" in.fa -m 550
        for cutoff in 0.65 0.2 0.99,0.5; do
            diadem merge -p $cutoff stage1.tsv stage2.tsv >chain.tsv
            diadem contigs --model "$model" -m 550 -p $cutoff in.fa | cmp - chain.tsv
        done
        grep -q '	prokarya	' chain.tsv
    done
}

@test "the design's command lines work as they stand, with the built-in model" {
    zcat "$EXAMPLE" >contigs.fa
    diadem kmerize --stage 1 contigs.fa | diadem tfidf apply | diadem mlp predict >stage1.tsv
    diadem split --candidates stage1.tsv contigs.fa | diadem kmerize --stage 2 | diadem tfidf apply |
        diadem mlp predict >stage2.tsv
    diadem merge -p 0.65 stage1.tsv stage2.tsv >calls.tsv
    diadem split --calls calls.tsv -o classes contigs.fa
    diadem contigs --split together contigs.fa | cmp - calls.tsv
    diff -r classes together
    [[ $(head -n 1 calls.tsv | tr '\t' ' ') == "sequence_id class_fst_stage class_snd_stage length org bac arc euk unk1 pla unk2 mit vir own_class mixed" ]]
}

@test "threads, neighbours and instruction sets do not change a row" {
    { zcat "$EXAMPLE" "$EXAMPLE" "$EXAMPLE" "$EXAMPLE" && awkward_contigs; } >in.fa
    for model in "$BUILT_IN" "$TIARA"; do
        diadem contigs --model "$model" -m 500 -t 1 in.fa >one.tsv
        for threads in 2 7; do
            diadem contigs --model "$model" -m 500 -t $threads in.fa | cmp - one.tsv
        done
        for cpu in plain avx2 avx512; do
            DIADEM_CPU=$cpu diadem contigs --model "$model" -m 500 in.fa | cmp - one.tsv
        done
        ONEDNN_MAX_CPU_ISA=AVX2 diadem contigs --model "$model" -m 500 in.fa | cmp - one.tsv
        one_line_each <in.fa | tac | tr '\t' '\n' | diadem contigs --model "$model" -m 500 | sort | cmp - <(sort one.tsv)
    done
}

@test "a chromosome among small contigs is shared among the threads with the same result" {
    bases_of eukarya >part
    { zcat "$EXAMPLE" && echo ">chromosome" && for _ in {1..50}; do cat part; done && echo && zcat "$EXAMPLE"; } >in.fa
    diadem contigs -t 1 in.fa >one.tsv
    diadem contigs -t 3 in.fa | cmp - one.tsv
    run_chain "$BUILT_IN" in.fa
    diadem merge stage1.tsv stage2.tsv | cmp - one.tsv
    grep -q "^chromosome	eukarya	n/a	$((50 * $(wc -c <part)))	" one.tsv
}

@test "split loses no record and changes no header or base" {
    zcat "$EXAMPLE" | sed -e '/>/!y/G/g/' -e '/>/s/$/\ttab  and "more" /' -e '5s/^../RN/' >in.fa
    printf '>empty\n>#1\nACGU\n>#1\nacgt\n' >>in.fa
    diadem contigs in.fa >calls.tsv
    diadem split --calls calls.tsv -o classes in.fa
    cmp <(cat classes/*.fa | one_line_each | sort) <(one_line_each <in.fa | sort)
    for class in bacteria archaea eukarya mitochondrion plastid short; do
        [[ -s classes/$class.fa ]]
        cmp <(awk -v class=$class '$2 == class || $3 == class { print ">" $1 }' calls.tsv) <(awk '/^>/ { print $1 }' classes/$class.fa)
    done
    diadem split --calls calls.tsv --gzip -o packed in.fa
    zcat packed/plastid.fa.gz | cmp - classes/plastid.fa
}

@test "split takes a sorted table, but not one of other contigs or with ambiguous ids" {
    diadem contigs --split expected "$EXAMPLE" >calls.tsv
    { head -n 1 calls.tsv && tail -n +2 calls.tsv | sort -r; } >sorted.tsv
    diadem split --calls sorted.tsv -o classes "$EXAMPLE"
    diff -r classes expected
    fails_with 1 "has no row for contig" diadem split --calls <(head -n 20 calls.tsv) -o bad "$EXAMPLE"
    fails_with 1 "duplicate id" diadem split --calls <(cat sorted.tsv && tail -n 1 sorted.tsv) -o bad "$EXAMPLE"
    fails_with 1 "which is not in" diadem split --calls calls.tsv -o bad <(zcat "$EXAMPLE" | awk '/^>/ { n++ } n < 5')
    nothing_written bad/bacteria.fa
}

@test "a second split leaves no contig of the first behind" {
    diadem contigs --split classes -o calls.tsv "$EXAMPLE"
    example_of archaea | diadem contigs --split classes -o calls.tsv
    [[ -s classes/archaea.fa && ! -s classes/plastid.fa ]]
}

@test "a cut, damaged, doubled or newer stream is refused" {
    diadem kmerize -o whole "$EXAMPLE"
    size=$(wc -c <whole)
    for keep in 20 40 1000 $((size - 24)) $((size - 1)); do
        head -c $keep whole >broken
        fails_with 1 "broken: the stream is cut short" diadem tfidf apply -o out broken
    done
    for place in 12 100 $((size / 2)) $((size - 3)); do
        cp whole broken
        printf '\376' | dd of=broken bs=1 seek=$place conv=notrunc status=none
        fails_with 1 "broken: the stream is damaged" diadem tfidf apply -o out broken
    done
    fails_with 1 "followed by other data" diadem tfidf apply -o out <(cat whole whole)
    printf '\3' | dd of=whole bs=1 seek=8 conv=notrunc status=none
    fails_with 1 "newer than this Diadem reads" diadem tfidf apply -o out whole
    fails_with 1 "is not a feature stream" diadem mlp predict -o out "$EXAMPLE"
    nothing_written out
}

@test "a stream for another model, or an unweighted one, is refused" {
    diadem kmerize --model "$TIARA" -o tiara.stream "$EXAMPLE"
    fails_with 1 "the stream is for another model" diadem tfidf apply -o out tiara.stream
    fails_with 1 "not weighted" diadem mlp predict --model "$TIARA" -o out tiara.stream
    diadem tfidf fit -o own.idf tiara.stream
    diadem tfidf apply --idf own.idf -o weighted tiara.stream
    fails_with 1 "weighted for another model" diadem mlp predict --model "$TIARA" -o out weighted
    nothing_written out
}

@test "merge and split refuse tables of the wrong kind, or that do not belong together" {
    run_chain "$BUILT_IN" "$EXAMPLE"
    fails_with 1 'has no column "organelle"' diadem merge -o out stage2.tsv stage1.tsv
    fails_with 1 "expected the row of" diadem merge -o out stage1.tsv <(sed 3d stage2.tsv)
    fails_with 1 "is no candidate" diadem merge -o out <(head -n 3 stage1.tsv) stage2.tsv
    fails_with 1 'has no column "class_fst_stage"' diadem split --calls stage1.tsv -o out.d "$EXAMPLE"
    fails_with 1 "is it the table of these contigs" diadem split --candidates stage1.tsv -o out <(example_of plastid)
    fails_with 2 "from 0.2 to 0.99" diadem merge -p 0.1 stage1.tsv stage2.tsv
    nothing_written out
}
