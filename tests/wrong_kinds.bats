#!/usr/bin/env bats
# A file given to the wrong tool: the message says what to run instead.
load common
load reads
load contigs

@test "short reads given to contigs or kmerize are refused, in any format, but not by Tiara's command line" {
    for _ in 1 2 3 4; do cat "$WORLD/reads_1.fq"; done >many.fq
    samtools import -0 "$WORLD/reads_1.fq" -o reads.bam
    sed -n '1~4s/^@/>/p;2~4p' "$WORLD/reads_1.fq" >reads.fa
    printf '>A0:7:FC:1:1101:88:90\nACGT\n' >illumina.fa
    for file in "$WORLD/reads_1.fq" many.fq reads.bam reads.fa illumina.fa; do
        fails_with 1 "short reads, not contigs; classify them with \`diadem reads\`" diadem contigs -o out "$file"
    done
    fails_with 1 "short reads" diadem kmerize -o out many.fq
    nothing_written out
    [[ $(diadem contigs -q -m 50 reads.fa | tail -n +2 | wc -l) == "$(grep -c ">" reads.fa)" ]]
    diadem-tiara -i reads.fa -o tiara.txt
    grep -q ^sequence_id tiara.txt
}

@test "an assembly of short contigs, and long reads that begin with short ones, are no mistake" {
    [[ $(printf '>k141_%d\nACGTACGT\n' {1..5000} | diadem contigs -q | grep -c short) == 5000 ]]
    bases=$(bases_of archaea | cut -c 1-9000)
    { cat "$WORLD/reads_1.fq" && printf '@long\n%s\n+\n%s\n' "$bases" "${bases//?/I}"; } | diadem contigs -q | grep $'^long\tarchaea'
}

@test "a graph or a folder given to contigs, and a folder given to reads" {
    printf ">EDGE_1_length_4_cov_2.5:EDGE_2_length_4_cov_3';\nAACC\n>EDGE_1_length_4_cov_2.5';\nGGTT\n" >graph.fastg
    fails_with 1 "FASTG graph, which holds both strands" diadem contigs -o out graph.fastg
    fails_with 1 "FASTG graph" diadem contigs -o out <(echo '#FASTG:begin;' && cat graph.fastg)
    printf '>otu1;size=30;\nACGT\n' | diadem contigs -q | grep short
    fails_with 1 "diadem contigs --bins FOLDER" diadem contigs -o out .
    fails_with 1 "cat FOLDER/*.fastq.gz" diadem reads --model "$WORLD/world.model" -o out .
    nothing_written out
}

@test "calls, profiles, models, streams and sequences in each other's place" {
    local model=$WORLD/world.model calls=$WORLD/calls.tsv reads=$WORLD/reads_1.fq
    diadem abundance profile -q --model "$model" -o profile.tsv "$calls"
    diadem contigs -q -o contigs.tsv "$EXAMPLE"
    diadem kmerize -q -o stream "$EXAMPLE"
    samtools import -0 "$reads" -o reads.bam
    local of_reads="read calls, which \`diadem abundance profile --model MODEL\` takes"
    fails_with 1 "$of_reads" diadem abundance table "$calls"
    fails_with 1 "$of_reads" diadem abundance profile "$calls"
    fails_with 1 "$of_reads" diadem workflow multiqc "$calls"
    fails_with 1 "$of_reads" diadem reads --model "$model" "$calls"
    fails_with 1 "takes without --model" diadem abundance table contigs.tsv
    fails_with 1 "takes without --model" diadem abundance profile --model "$model" contigs.tsv
    fails_with 1 "takes without --model" diadem contigs --bins contigs.tsv "$EXAMPLE"
    fails_with 1 "a profile, which \`diadem abundance table\` takes" diadem abundance profile --model "$model" profile.tsv
    fails_with 1 "a model, which goes after --model" diadem reads --model "$model" "$model"
    fails_with 1 "a model, which goes after --model" diadem abundance profile "$model"
    fails_with 1 "a feature stream" diadem contigs stream
    fails_with 1 "a feature stream" diadem seeds call --model "$model" stream
    for file in "$reads" reads.bam "$EXAMPLE"; do
        fails_with 1 "classify them first" diadem abundance profile --model "$model" "$file"
    done
}
