#!/usr/bin/env bats
load common
load reads

@test "a model is the same at any thread count, and seeds build equals train" {
    diadem train -q -t 1 --host "$WORLD/host.fa" -o one.model "$WORLD/reference.tsv"
    cmp one.model "$WORLD/world.model"
    diadem train -q -t 3 -o train.model "$WORLD/reference.tsv"
    diadem seeds build -q -t 1 -o build.model "$WORLD/reference.tsv"
    cmp train.model build.model
}

@test "plain labels and two genomes are enough" {
    mkdir genomes
    cp "$WORLD/Beta_one.fa" genomes/first.fa
    gzip < "$WORLD/Gamma_one.fa" > genomes/second.fna.gz
    diadem train -q -o two.model genomes
    classify two.model > calls.tsv
    (($(called calls.tsv beta first) == 100 && $(called calls.tsv gamma second) == 100))
    (($(called calls.tsv foreign unclassified) == 100 && $(called calls.tsv new_beta unclassified) >= 80))
}

@test "a label's genomes are pooled" {
    printf 'genome,label\n%s,Alpha\n%s,Alpha\n' "$WORLD"/Alpha_{one,two}.fa > pooled.csv
    diadem train -q -o pooled.model pooled.csv
    classify pooled.model > calls.tsv
    (($(called calls.tsv alpha1 Alpha) + $(called calls.tsv alpha2 Alpha) + $(called calls.tsv genus_gene Alpha) == 300))
}

@test "add needs no old genomes, and calls as training on all does" {
    cp "$WORLD"/{more.tsv,Delta_one.fa,Gamma_two.fa} .
    cp "$WORLD"/{reference.tsv,Alpha_*.fa,Beta_one.fa,Gamma_one.fa} .
    diadem train -q -o old.model reference.tsv
    rm Alpha_*.fa Beta_one.fa Gamma_one.fa
    diadem add -q --model old.model -o added.model more.tsv
    classify added.model > added.tsv
    (($(called added.tsv delta 'Delta one') == 100 && $(called added.tsv gamma2 'Gamma two') >= 99))
    diadem train -q -o all.model "$WORLD/all.tsv"
    (($(diff <(classify all.model | cut -f 1,2) <(cut -f 1,2 added.tsv) | grep -c '^>') <= 14))
    fails_with 1 "has no network" diadem lstmattn predict --model added.model "$WORLD/reads_1.fq"
}

@test "add takes a host alone, and far more than the model held" {
    printf 'genome\tlabel\n%s\tsmall\n' "$WORLD/Delta_one.fa" > small.tsv
    diadem train -q -o small.model small.tsv
    diadem add -q --model small.model -o large.model "$WORLD/reference.tsv"
    diadem add -q --model large.model --host "$WORLD/host.fa" -o host.model
    classify host.model > calls.tsv
    (($(called calls.tsv delta small) + $(called calls.tsv beta 'Beta one') + $(called calls.tsv host host) == 300))
}

@test "add refuses to write over its model, or to add nothing" {
    cp "$WORLD/world.model" old.model
    run diadem add --model old.model -o old.model "$WORLD/more.tsv"
    ((status == 1))
    cmp old.model "$WORLD/world.model"
    fails_with 2 'nothing to add' diadem add --model old.model -o new.model
}

@test "a genome that is missing, empty, all N or protein is named, and leaves no model" {
    : > empty.fa
    printf '>n\n%0200d\n' 0 | tr 0 N > unknown.fa
    printf '>p\nMKVLEEQLLPF\n' > protein.fa
    for genome in missing.fa empty.fa unknown.fa protein.fa; do
        printf 'genome\tlabel\n%s\tgood\n%s\tbad\n' "$WORLD/Beta_one.fa" $genome > bad.tsv
        fails_with 1 $genome diadem train -o bad.model bad.tsv
        nothing_written bad.model
    done
}

@test "20,000 labels work, and a gene that many of them share makes no call" {
    python3 "$ROOT/tests/read_world.py" crowd
    diadem train -q -o crowd.model crowd
    taxa crowd.model crowd.fa | cmp - <(seq -f 'label%g' 0 1000 19999)
    [[ $(taxa crowd.model shared.fa | sort -u) == unclassified ]]
}

@test "a reference of close genera learns to be wary of naming one" {
    python3 "$ROOT/tests/read_world.py" close
    for reference in few close; do
        diadem seeds build -q -o $reference.model $reference.tsv
        diadem reads -q --threshold 0 --model $reference.model close_[12].fq |
            awk -F'\t' 'NR > 1 { sum += $5 } END { printf "%d\n", sum }' > $reference.percent
    done
    (($(< close.percent) <= $(< few.percent) - 20))
}

@test "--max-memory thins the seeds, holds for later additions, and says what is too little" {
    python3 "$ROOT/tests/read_world.py" close
    diadem train -q -o full.model close.tsv
    diadem train -q --max-memory 2M -o thin.model close.tsv
    diadem add -q --model thin.model -o added.model "$WORLD/all.tsv"
    (($(stat -c %s thin.model) < $(stat -c %s full.model) * 2 / 3 && $(stat -c %s added.model) <= 2 << 20))
    classify added.model > calls.tsv
    (($(called calls.tsv beta 'Beta one') >= 98))
    diadem add -q --model thin.model --max-memory 1G -o thick.model "$WORLD/all.tsv"
    (($(stat -c %s thick.model) > $(stat -c %s full.model)))
    fails_with 1 'give it' diadem train --max-memory 1M -o none.model close.tsv
    # shellcheck disable=SC2154 # bats sets stderr
    diadem seeds build -q --max-memory "${stderr##* }" -o least.model close.tsv
    nothing_written none.model
}

@test "a model takes at most a byte a base, and --density trades that for distant relatives" {
    python3 "$ROOT/tests/read_world.py" close
    local bytes=() found=()
    for density in low normal high; do
        diadem train -q --density $density -o $density.model close.tsv
        diadem train -q --density $density -o world.model "$WORLD/reference.tsv"
        classify world.model > calls.tsv
        bytes+=($(($(stat -c %s $density.model) * 100 / (62 * 30000))))
        found+=("$(called calls.tsv new_beta 'Beta.*')")
    done
    echo "${bytes[*]}; ${found[*]}"
    ((bytes[0] < 80 && bytes[1] < 100 && bytes[2] < 160 && found[0] < found[2]))
    fails_with 2 'one of high, normal, low' diadem train --density 2 -o none.model close.tsv
}

@test "the example's reads get their species" {
    example=$ROOT/examples/reads
    diadem train -q --host "$example/host.fa.gz" -o example.model "$example/reference.tsv"
    diadem reads -q --model example.model "$example"/samples/case1_R[12].fq.gz > calls.tsv
    awk -F'\t' 'NR > 1 {
        sub(/\|.*/, "", $1); sub(/_/, " ", $1); sub(/Fibroporia.*/, "host", $1); sub(/Porph.*/, "unclassified", $1)
        right += $1 == $2; wrong += $1 != $2 && $3 == "species"
    } END { exit !(right >= 310 && wrong == 0) }' calls.tsv
}
