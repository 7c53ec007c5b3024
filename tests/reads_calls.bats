#!/usr/bin/env bats
load common
load reads

@test "other strains get their species" {
    (($(called "$WORLD/calls.tsv" alpha1 'Alpha one') == 100))
    (($(called "$WORLD/calls.tsv" alpha2 'Alpha two') == 100))
    (($(called "$WORLD/calls.tsv" beta 'Beta one') == 100))
}

@test "unseen species get their genus, and foreign reads nothing" {
    (($(called "$WORLD/calls.tsv" new_alpha Alpha) >= 85))
    (($(called "$WORLD/calls.tsv" new_beta Beta) >= 75))
    (($(called "$WORLD/calls.tsv" new_beta 'Beta one') <= 10))
    (($(called "$WORLD/calls.tsv" foreign unclassified) == 100))
}

@test "a gene that labels share is called at their common ancestor" {
    (($(called "$WORLD/calls.tsv" genus_gene Alpha) == 100))
    (($(called "$WORLD/calls.tsv" family_gene Family) == 100))
}

@test "host reads are host, even where a microbe's assembly holds them" {
    (($(called "$WORLD/calls.tsv" host host) == 100))
    (($(called "$WORLD/calls.tsv" host_in_beta host) == 100))
    diadem train -q -o plain.model "$WORLD/reference.tsv"
    classify plain.model > plain.tsv
    (($(called plain.tsv host_in_beta 'Beta one') == 100))
}

@test "repeats, adapters, Ns and tiny reads make no call, although a genome holds them" {
    [[ $(taxa "$WORLD/world.model" --threshold 0.1 "$WORLD/junk.fa" | uniq -c | xargs) == '10 unclassified' ]]
}

@test "short, long, noisy, gapped and N-holding reads are called" {
    [[ $(taxa "$WORLD/world.model" "$WORLD/shapes.fa" | uniq -c | xargs) == '5 Beta one' ]]
}

@test "a slight match within a long read names no species or genus" {
    taxa "$WORLD/world.model" "$WORLD/long_foreign.fa" > taxa.txt
    (($(grep -cEx 'unclassified|Bacteria|Family' taxa.txt) == 2))
}

@test "a model with only a network is run as lstmattn predict runs it" {
    diadem lstmattn train -q --pool --steps 5 -o network.model "$WORLD/reference.tsv"
    classify network.model --threshold 0.1 |
        cmp - <(diadem lstmattn predict -q --threshold 0.1 --model network.model "$WORLD"/reads_[12].fq)
    fails_with 1 'no seeds' diadem seeds vote --model network.model "$WORLD"/reads_[12].fq
}

@test "confidence never falls towards the root, and a higher threshold equals one applied later" {
    awk -F'\t' 'NR > 1 { c = $4; for (i = 5; i < NF - 6; i++) if ($i != "") { if ($i < c || $i > 1) exit 1; c = $i } }' \
        "$WORLD/calls.tsv"
    classify "$WORLD/world.model" --threshold 0.9 > strict.tsv
    run cmp -s strict.tsv "$WORLD/calls.tsv"
    ((status == 1))
    diff <(diadem abundance profile -q --model "$WORLD/world.model" --format kraken --threshold 0.9 "$WORLD/calls.tsv") \
        <(diadem abundance profile -q --model "$WORLD/world.model" --format kraken strict.tsv)
}

@test "calls do not depend on threads, instruction set, neighbours or how the reads are stored" {
    for mate in 1 2; do for _ in 1 2 3 4 5; do cat "$WORLD/reads_$mate.fq"; done > "many_$mate.fq"; done
    for _ in 1 2 3 4 5; do tail -n +2 "$WORLD/calls.tsv"; done > expected.tsv
    for threads in 1 3; do
        diadem reads -q -t $threads --model "$WORLD/world.model" many_1.fq many_2.fq | tail -n +2 | cmp - expected.tsv
    done
    DIADEM_CPU=plain classify "$WORLD/world.model" | cmp - <(classify "$WORLD/world.model")
    paste <(paste - - - - < "$WORLD/reads_1.fq") <(paste - - - - < "$WORLD/reads_2.fq") | tr '\t' '\n' |
        sed '2~4y/ACGT/acgu/; s/$/\r/' | gzip | diadem reads -q --model "$WORLD/world.model" | cmp - "$WORLD/calls.tsv"
}

@test "seeds vote gives what reads gives" {
    diadem seeds vote -q --model "$WORLD/world.model" "$WORLD"/reads_[12].fq |
        cmp - <(classify "$WORLD/world.model")
}

@test "copies of a read share a fingerprint, and reads from all over a genome do not" {
    for i in {1..50}; do printf '>copy%s\n%s\n' "$i" "$(sed -n 2p "$WORLD/reads_1.fq")"; done > copies.fa
    (($(diadem reads -q --model "$WORLD/world.model" copies.fa | column_of seed | cut -f 2 | sort -u | wc -l) == 1))
    (($(column_of seed <"$WORLD/calls.tsv" | grep '^beta|' | cut -f 2 | sort -u | wc -l) > 35))
}

@test "no reads give a table of no rows" {
    diadem reads -q --model "$WORLD/world.model" /dev/null | cmp - <(head -n 1 "$WORLD/calls.tsv")
}

@test "bad reads leave no table" {
    head -n 402 "$WORLD/reads_2.fq" > cut.fq
    fails_with 1 'cut short' diadem reads --model "$WORLD/world.model" -o out.tsv "$WORLD/reads_1.fq" cut.fq
    nothing_written out.tsv
}

@test "a damaged model, or one without seeds, is refused" {
    cp "$WORLD/world.model" bad.model
    printf 'damage' | dd of=bad.model bs=1 seek=60000 conv=notrunc status=none
    fails_with 1 damaged diadem reads -o out.tsv --model bad.model "$WORLD/reads_1.fq"
    LC_ALL=C sed 's/"seeds.reach":"2"/"seeds.reach":"9"/' "$WORLD/world.model" > bad.model
    fails_with 1 seeds.reach diadem reads --model bad.model "$WORLD/reads_1.fq"
    LC_ALL=C sed 's/seeds\.parts/other.parts/' "$WORLD/world.model" > bad.model
    fails_with 1 'no seeds' diadem add --model bad.model -o new.model "$WORLD/more.tsv"
}

@test "a model whose table points anywhere, under a sound checksum, crashes nothing" {
    python3 - "$WORLD/world.model" << 'PYTHON'
import json, random, struct, sys, zlib
data = bytearray(open(sys.argv[1], "rb").read())
body = 8 + struct.unpack_from("<Q", data)[0]
header = json.loads(data[8:body])
for name in "seeds.1.lines", "seeds.1.spill":
    start, end = (body + offset for offset in header[name]["data_offsets"])
    data[start:end] = random.Random(1).randbytes(end - start)
    old = f'"crc32.{name}":"{header["__metadata__"]["crc32." + name]}"'
    data = data.replace(old.encode(), f'"crc32.{name}":"{zlib.crc32(data[start:end]):08x}"'.encode())
open("wild.model", "wb").write(data)
PYTHON
    classify wild.model > wild.tsv
    (($(wc -l < wild.tsv) == $(wc -l < "$WORLD/calls.tsv")))
    diadem add -q --model wild.model -o new.model "$WORLD/more.tsv"
}

split_reads() {
    diadem split -q --model "$WORLD/world.model" --calls "$WORLD/calls.tsv" "$@"
}

# names_called PATTERN: the reads whose taxon matches.
names_called() {
    awk -F'\t' -v taxon="^($1)\$" 'NR > 1 && $2 ~ taxon { print $1 }' "$WORLD/calls.tsv"
}

@test "split keeps a clade, less what is removed, with mates together and unchanged" {
    split_reads --keep g__Alpha --keep 'beta_one' --remove 'Alpha two' -o 1.fq.gz -O 2.fq "$WORLD"/reads_[12].fq
    names_called 'Alpha|Alpha one|Beta one' | sed 's/^/@/; s/$/\//' > names
    zcat 1.fq.gz | cmp - <(grep --no-group-separator -A 3 -Ff names "$WORLD/reads_1.fq")
    cmp 2.fq <(grep --no-group-separator -A 3 -Ff names "$WORLD/reads_2.fq")
}

@test "split removes a host, finds the unclassified, and interleaves without a second output" {
    (($(split_reads --remove host "$WORLD"/reads_[12].fq | wc -l) == 8 * 1100))
    split_reads --keep unclassified "$WORLD"/reads_[12].fq | sed -n '1~4s/^@//p' |
        cmp - <(names_called unclassified | sed 's/.*/&\/1\n&\/2/')
}

@test "split refuses unknown taxa and the calls of other reads" {
    fails_with 1 'no taxon "Omega"' split_reads --keep Omega "$WORLD/reads_1.fq"
    tail -n +5 "$WORLD/reads_1.fq" > later.fq
    fails_with 1 'row 1 is not that of read "alpha1|1"' split_reads --keep Alpha -o out.fq later.fq
    head -n 8 "$WORLD/reads_1.fq" > first.fq
    fails_with 1 'after the last read' split_reads --keep Alpha -o out.fq first.fq
    fails_with 1 'has no mate' split_reads --keep Alpha -o out.fq -O mates.fq "$WORLD/reads_1.fq"
    fails_with 2 'different files' split_reads --keep Alpha -o out.fq -O out.fq "$WORLD"/reads_[12].fq
    nothing_written out.fq
}
