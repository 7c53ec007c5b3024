#!/usr/bin/env bats
# Models in parts: built apart, taken in turn, or searched by separate jobs.
load common
load reads

# in_parts SIZE [OPTION...]: builds the world's model so.
in_parts() {
    diadem seeds build -q --host "$WORLD/host.fa" --part-size "$@" "$WORLD/reference.tsv"
}

parts_of() {
    grep -aoP '"seeds.parts":"\K\d+' "$1"
}

# same_calls TABLE: standard input has its taxa and places. Each model is calibrated anew, so a last digit may differ.
same_calls() {
    cut -f 1-3,8- | cmp - <(cut -f 1-3,8- "$1")
}

# match_all: writes N.evidence for the five parts of parts.model.
match_all() {
    in_parts 30K -o parts.model
    for part in 1 2 3 4 5; do
        diadem seeds match -q --part $part --model parts.model "$WORLD"/reads_[12].fq >$part.evidence
    done
}

@test "calls do not depend on how a model is parted" {
    in_parts 90K -o two.model
    in_parts 1 -o five.model
    [[ $(parts_of "$WORLD/world.model") == 1 && $(parts_of two.model) == 2 && $(parts_of five.model) == 5 ]]
    classify two.model | same_calls "$WORLD/calls.tsv"
    classify five.model | same_calls "$WORLD/calls.tsv"
}

@test "parts are taken in turn under --max-memory, for piped reads too, and give the same bytes" {
    in_parts 30K -o parts.model
    for _ in {1..20}; do cat "$WORLD/reads_1.fq"; done >many.fq
    diadem reads -q --model parts.model many.fq >expected.tsv
    gzip <many.fq | diadem reads -t 3 --max-memory 100K --model parts.model 2>note | cmp - expected.tsv
    grep -q 'in 5 turns' note
    diadem seeds vote -q --max-memory 100K --model parts.model /dev/null | cmp - <(head -n 1 expected.tsv)
    TMPDIR=/nowhere fails_with 1 TMPDIR diadem reads --max-memory 100K --model parts.model -o out.tsv many.fq
    fails_with 1 'more than --max-memory' diadem reads --max-memory 10K --model parts.model -o out.tsv many.fq
    nothing_written out.tsv
}

@test "match and call give the bytes of reads, in any order, and from a pipe" {
    match_all
    diadem seeds call -q --model parts.model {4,2,5,1,3}.evidence | cmp - <(classify parts.model)
    diadem seeds match -q --max-memory 100K --model parts.model "$WORLD"/reads_[12].fq |
        diadem seeds call -q --threshold 0.9 --model parts.model | cmp - <(classify parts.model --threshold 0.9)
}

@test "evidence may come in blocks of different sizes" {
    in_parts 90K -o parts.model
    for _ in {1..10}; do cat "$WORLD/reads_1.fq"; done >many.fq
    diadem seeds match -q --part 1 --model parts.model many.fq >1.evidence
    sed -n '1~4s/^@/>/p; 2~4p' many.fq | diadem seeds match -q --part 2 --model parts.model -o 2.evidence.gz
    diadem seeds call -q --model parts.model 1.evidence 2.evidence.gz | cmp - <(diadem reads -q --model parts.model many.fq)
}

@test "call refuses evidence that is missing, repeated, cut, or of other reads or another model" {
    match_all
    local call=(diadem seeds call -o out.tsv --model parts.model) match=(diadem seeds match -q --part 5 --model parts.model)
    fails_with 1 'no evidence was given for part 3' "${call[@]}" {1,2,4,5}.evidence
    fails_with 1 'no evidence was given for part 5' "${call[@]}" {1,2,3,4}.evidence
    fails_with 1 'holds part 2' "${call[@]}" {1,2,2,3,4,5}.evidence
    fails_with 1 'cut short' "${call[@]}" {1,2,3,4}.evidence <(head -c -9 5.evidence)
    fails_with 1 'not an evidence stream' "${call[@]}" "$WORLD/calls.tsv"
    fails_with 1 'not of the same reads' "${call[@]}" {1,2,3,4}.evidence <("${match[@]}" "$WORLD"/reads_{2,1}.fq)
    head -n 400 "$WORLD/reads_1.fq" >few_1.fq
    head -n 400 "$WORLD/reads_2.fq" >few_2.fq
    fails_with 1 'not of the same reads' "${call[@]}" {1,2,3,4}.evidence <("${match[@]}" few_[12].fq)
    fails_with 1 'not of the same reads' "${call[@]}" {2,3,4,5}.evidence <("${match[@]}" --part 1 few_[12].fq)
    fails_with 1 'another model' diadem seeds call -o out.tsv --model "$WORLD/world.model" 1.evidence
    fails_with 1 'has no part 6' diadem seeds match --part 6 --model parts.model few_1.fq
    nothing_written out.tsv
}

@test "parts that are built apart join into the same file, and a wrong set is refused" {
    in_parts 90K -o whole.model
    in_parts 90K --part 1 -o 1.part
    in_parts 90K --part 2 -t 1 -o 2.part
    diadem seeds join -q -o joined.model 2.part 1.part
    cmp joined.model whole.model
    in_parts 90K -o - | cmp - whole.model
    in_parts 90K --part 2 --density low -o other.part
    fails_with 1 'one of 2 parts, but 1' diadem seeds join -o out.model 1.part
    fails_with 1 'is part 1, as' diadem seeds join -o out.model 1.part 1.part
    fails_with 1 'other genomes or settings' diadem seeds join -o out.model 1.part other.part
    fails_with 1 'is a whole model' diadem seeds join -o out.model whole.model
    fails_with 1 'there is no part 3' in_parts 90K --part 3 -o out.model
    fails_with 1 'only part 1 of 2' diadem reads --model 1.part "$WORLD/reads_1.fq"
    nothing_written out.model
}

@test "add copies the old part, small additions share one, and convert parts a model anew" {
    printf 'genome\tlabel\n%s\tDelta\n' "$WORLD/Delta_one.fa" >delta.tsv
    printf 'genome\tlabel\n%s\tGamma2\n' "$WORLD/Gamma_two.fa" >gamma.tsv
    diadem add -q --model "$WORLD/world.model" -o once.model delta.tsv
    diadem add -q --model once.model -o twice.model gamma.tsv
    [[ $(parts_of once.model) == 2 && $(parts_of twice.model) == 2 ]]
    [[ $(grep -ahoP '"crc32.seeds.1.lines":"\w+' "$WORLD/world.model" twice.model | uniq -c | wc -l) == 1 ]]
    classify twice.model >calls.tsv
    [[ $(awk -F'\t' '$2 == "Delta" || $2 == "Gamma2" { print $(NF - 5) }' calls.tsv | uniq | xargs) == '6 7' ]]
    diadem seeds convert -q --model twice.model -o one.model
    [[ $(parts_of one.model) == 1 ]]
    classify one.model | same_calls calls.tsv
}

# while_reading CHANGE...: runs those words on model when `diadem reads` has opened it, and before it has its reads.
while_reading() {
    mkfifo reads.fifo
    { exec 3>reads.fifo && cat "$WORLD/reads_1.fq" >&3 && sleep 0.3 && "$@" && cat "$WORLD/reads_1.fq" >&3; } &
    fails_with 1 'model: changed while it was in use' diadem reads --model model -o out.tsv reads.fifo
    wait $! || true
    rm reads.fifo
    nothing_written out.tsv
}

@test "a model that is overwritten or cut during a run is an error" {
    diadem train -q -o other.model "$WORLD/all.tsv"
    diadem lstmattn train -q --pool --steps 1 -o network.model "$WORLD/reference.tsv"
    for model in "$WORLD/world.model" network.model; do
        cp "$model" model
        while_reading cp other.model model
        cp "$model" model
        while_reading truncate -s 0 model
    done
}
