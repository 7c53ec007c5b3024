#!/usr/bin/env bats
# Which reads are one molecule, however they are named, stored or piped. read_world.py describes the reads.
load common
load reads

calls() {
    diadem reads -q --model "$WORLD/world.model" "$@"
}

ids() {
    calls "$@" | tail -n +2 | cut -f 1 | xargs
}

# named MATE FORMAT [COUNT]: that mate of the world's first reads, with the read's number put into the header FORMAT.
named() {
    awk -v format="@$2" -v count="${3:-3}" 'NR > 4 * count { exit } NR % 4 == 1 { $0 = sprintf(format, (NR + 3) / 4) } 1' \
        "$WORLD/reads_$1.fq"
}

interleave() {
    paste -d '\n' <(paste - - - - <"$1") <(paste - - - - <"$2") | tr '\t' '\n'
}

# write_pairs FIRST SECOND: 1.fq, 2.fq and both.fq.
write_pairs() {
    named 1 "$1" >1.fq
    named 2 "$2" >2.fq
    interleave 1.fq 2.fq >both.fq
}

# repeated MATE: 12 MB of reads, far more than pipes hold.
repeated() {
    for _ in {1..30}; do cat "$WORLD/reads_$1.fq"; done
}

@test "mates are one pair under the name that they share, in two files and interleaved" {
    calls "$WORLD"/reads_[12].fq | sed -n 1,4p | cut -f 2- >expected
    while IFS='|' read -r first second shared; do
        write_pairs "$first" "$second"
        [[ $(ids 1.fq 2.fq) == "${shared}1 ${shared}2 ${shared}3" ]]
        calls 1.fq 2.fq | tee two.tsv | cut -f 2- | cmp - expected
        calls both.fq | cmp - two.tsv
    done <<'EOF'
SRR1.%d.1 length=150|SRR1.%d.2 length=150|SRR1.
SRR1.%d|SRR1.%d|SRR1.
x%d_R1|x%d_R2|x
x%d/1_ACGT|x%d/2_ACGT|x
x%d/1#ACGT|x%d/2#ACGT|x
read_%d|read_%d|read_
read_%d|read_%d/2|read_
A0:7:%d 1:N:0:AC|A0:7:%d 2:N:0:AC|A0:7:
A0:7:%d 1:N:0:AC|A0:7:%d 3:N:0:AC|A0:7:
EOF
}

@test "numbered single reads stay single, though _1 and _2 are mates in two files" {
    for format in SRR1.%d read_%d NC_000913.3.%d m64/%d/ccs m64/7/%d_900; do
        named 1 $format >single.fq
        [[ $(ids single.fq) == "$(sed -n '1~4s/^@//p' single.fq | xargs)" ]]
    done
    [[ $(ids <(named 1 'x 1:N:0:%d')) == "x x x" ]]
    write_pairs x%d_1 x%d_2
    [[ $(ids 1.fq 2.fq) == "x1 x2 x3" ]]
    [[ $(ids both.fq) == "x1_1 x1_2 x2_1 x2_2 x3_1 x3_2" ]]
    fails_with 1 "out of step" calls <(named 1 read_%d) <(named 2 read_%d 4 | tail -n +5)
    fails_with 1 "out of step" calls <(named 1 x%d/1_AAAA) <(named 2 x%d/2_CCCC)
}

@test "what split and scatter write pairs up again" {
    for marks in '_1 _2' '_R1 _R2' '.1 .2' '/1_AC /2_AC'; do
        write_pairs "SRR1.%d${marks% *} note" "SRR1.%d${marks#* } note"
        calls -o calls.tsv 1.fq 2.fq
        diadem split -q --model "$WORLD/world.model" --calls calls.tsv --remove host -o split.fq 1.fq 2.fq
        calls split.fq | cmp - calls.tsv
        [[ $(grep -c ' note$' split.fq) == 6 ]]
        [[ $marks == '_1 _2' ]] || cmp split.fq both.fq
        for files in '1.fq 2.fq' split.fq; do
            read -ra inputs <<<"$files"
            rm -rf chunks
            diadem workflow scatter --reads -n 2 -o chunks "${inputs[@]}"
            diadem workflow gather <(calls chunks/001_*) <(calls chunks/002_*) | cmp - calls.tsv
        done
    done
    printf '>SRR1.7.1\nAC\n>other\nAC\n>SRR1.7.2\nAC\n' >apart.fa
    fails_with 1 'share the name "SRR1.7"' diadem workflow scatter --reads -n 2 -o apart apart.fa
}

@test "R1 given twice is refused, but a real pair whose mates are alike is not" {
    for count in 3 300; do
        named 1 x%d $count >plain.fq
        fails_with 1 "plain.fq: holds the same reads as plain.fq" calls -o out plain.fq plain.fq
        gzip <plain.fq >copy.fq.gz
        fails_with 1 "copy.fq.gz: holds the same reads" diadem workflow verify plain.fq copy.fq.gz
    done
    for format in x%d/1 x%d_R1 SRR1.%d.1 'x%d 1:N:0:AC'; do
        write_pairs "$format" "$format"
        fails_with 1 "is mate 1, as it is in 1.fq" calls -o out 1.fq 2.fq
    done
    nothing_written out
    write_pairs x%d x%d
    { printf '@failed%d\nGGGGGGGG\n+\nFFFFFFFF\n' {1..200} && named 1 hairpin 1; } >alike.fq
    [[ $(calls <(cat alike.fq 1.fq) <(cat alike.fq 2.fq) | wc -l) == 205 ]]
}

@test "a BAM that parts its mates is refused; collated, or with mates filtered out, it is read" {
    {
        printf '@SQ\tSN:c\tLN:9000\n'
        paste <(named 1 x%d | paste - - - -) <(named 2 x%d | paste - - - -) | awk -v OFS='\t' '{
            print "x" NR, 65, "c", NR, 60, length($2) "M", "=", 500 + NR, 0, $2, $4
            print "x" NR, 129, "c", 500 + NR, 60, length($6) "M", "=", NR, 0, $6, $8 }'
    } | samtools sort -o sorted.bam
    fails_with 1 'the mates of "x1" are not next to each other' calls -o out sorted.bam
    fails_with 1 "samtools collate" diadem workflow scatter --reads -n 2 -o chunks sorted.bam
    nothing_written out
    samtools collate -O sorted.bam | calls - | sort | cmp - <(calls <(named 1 x%d) <(named 2 x%d) | sort)
    [[ $(samtools sort -n sorted.bam | samtools view -b -e 'pos != 502' | ids -) == "x1 x2 x3" ]]
}

@test "a duplex read counts once, without the two strands that it was called from" {
    named 1 r%d 4 | awk 'BEGIN { split("-1 -1 1 0", dx) } NR % 4 == 1 { $0 = $0 "\tqs:i:20\tdx:i:" dx[++n] "\tch:i:1" } 1' >duplex.fq
    samtools import -T '*' -0 duplex.fq -o duplex.bam
    [[ $(ids duplex.bam) == "r3 r4" ]]
    [[ $(samtools fastq -T dx duplex.bam | ids -) == "r3 r4" ]]
    [[ $(ids duplex.fq) == "r3 r4" ]]
    [[ $(ids <(named 1 'r%d idx:i:-1 dx:i:-10')) == "r1 r2 r3" ]]
}

@test "a truth table may name each mate" {
    write_pairs SRR1.%d.1 SRR1.%d.2
    calls -o calls.tsv both.fq
    scores() {
        diadem evaluate reads -q --model "$WORLD/world.model" --truth <(echo read,taxon && printf '%s,Alpha one\n' "$@") calls.tsv
    }
    scores SRR1.{1,2,3} >expected
    scores SRR1.{1,2,3}.{1,2} | cmp - expected
    scores SRR1.{1,2,3}/{1,2} | cmp - expected
    scores SRR1.{1,2,3}/1 | cmp - expected
}

@test "samtools and split can write into two named pipes" {
    repeated 1 >1.fq
    repeated 2 >2.fq
    calls -o calls.tsv 1.fq 2.fq
    mkfifo a b
    through_pipes() {
        timeout 60 "$@" 3>&- &
        timeout 60 diadem reads -q --model "$WORLD/world.model" a b >piped.tsv
        wait $!
    }
    samtools import -1 1.fq -2 2.fq -O bam,level=0 -o reads.bam
    through_pipes samtools fastq -1 a -2 b reads.bam
    cmp piped.tsv calls.tsv
    through_pipes diadem split -q --model "$WORLD/world.model" --calls calls.tsv --remove host -o a -O b 1.fq 2.fq
    cmp piped.tsv <(awk -F'\t' '$3 != "host"' calls.tsv)
    for writer in 'cat 2.fq >b; cat 1.fq >a' 'cat 1.fq >a; gzip -1 <2.fq >b' 'exec 5>b 4>a; cat 1.fq >&4; cat 2.fq >&5'; do
        through_pipes bash -c "$writer"
        cmp piped.tsv calls.tsv
    done
}

@test "a pipe that is far ahead of its mate needs TMPDIR, and says so" {
    TMPDIR=absent fails_with 1 "a temporary file in absent" calls -o out <(repeated 1) <(sleep 2 && repeated 2)
    nothing_written out
}
