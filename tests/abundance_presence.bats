#!/usr/bin/env bats
# Which species a profile lists, from reads of the made-up communities of community_world.py.
load common
load abundance

setup_file() {
    export WORLD=$BATS_FILE_TMPDIR MODEL=$BATS_FILE_TMPDIR/world.model
    cd "$WORLD" || return
    python3 -B "$ROOT/tests/community_world.py" species
    diadem train -q -o world.model reference.tsv
}

# profile_of SAMPLE [OPTION...]: writes calls.tsv, p.tsv and notes.
profile_of() {
    diadem reads -q --model "$MODEL" -o calls.tsv "$WORLD/$1.fa"
    diadem abundance profile --model "$MODEL" "${@:2}" -o p.tsv calls.tsv 2>notes
    cut -f 1,4,6,8,10,12- p.tsv
}

@test "a plasmid's reads do not make its carrier present, and count at the genus in the other formats" {
    profile_of plasmid --kraken kraken --krona krona --cami cami
    [[ $(cell p.tsv "Beta one" status) == low_breadth && $(cell p.tsv "Beta one" called_reads) == 1000 ]]
    [[ $(cell p.tsv "Beta one" reads) == 0.00 && $(cell p.tsv "Alpha one" percent_classified) == 100.000000 ]]
    near "$(cell p.tsv "Beta one" breadth)" 0.03 0.01
    grep -qP '\t1000\t1000\tG\t\d+\t +Beta$' kraken
    grep -qxF $'1000\tBacteria\tFamily\tBeta' krona
    run -1 grep -q 'Beta one' kraken krona cami
    [[ $(diadem abundance table p.tsv | cut -f 1 | xargs) == "taxon Alpha one" ]]
    profile_of faint_plasmid
    [[ $(cell p.tsv "Beta one" called_reads) == 12 && $(cell p.tsv "Beta one" reads) == 0.00 ]]
}

@test "a strain is present, even a faint one, and a relative is an unknown species with its share and identity" {
    profile_of mixed
    [[ $(cell p.tsv "Alpha one" status) == present && $(cell p.tsv "Beta one" status) == present ]]
    near "$(cell p.tsv "Alpha one" reads)" 2000 40
    near "$(cell p.tsv "Alpha one" depth)" 1 0.03
    near "$(cell p.tsv "Alpha one" breadth)" 0.632 0.03 # 1 - 1/e
    near "$(cell p.tsv "Alpha one" identity)" 0.98 0.003
    [[ $(cell p.tsv "Gamma one" status) == low_identity && $(cell p.tsv "unknown Gamma species" nearest) == "Gamma one" ]]
    near "$(cell p.tsv "unknown Gamma species" reads)" 2000 400
    near "$(cell p.tsv "unknown Gamma species" identity)" 0.88 0.015
    near "$(cell p.tsv unclassified percent_known)" 40.4 1
    grep -qP '5030 shotgun reads or pairs; 2 known species explain (39|40|41)\.\d%, and 1 unknown' notes
    near "$(awk -F'\t' '$2 == "species" { sum += $8 } END { print sum }' p.tsv)" 100 0.001
    near "$(awk -F'\t' '$2 ~ /^(domain|unclassified)$/ { sum += $6 } END { print sum }' p.tsv)" 5030 0.1
}

@test "a species is found beside a deeper relative" {
    profile_of beside
    near "$(cell p.tsv "Gamma one" reads)" 600 150
    near "$(cell p.tsv "unknown Gamma species" reads)" 3000 300
}

@test "a long read's errors are not taken for divergence" {
    profile_of long
    near "$(cell p.tsv "Alpha one" reads)" 100 2
    near "$(cell p.tsv "Alpha one" identity)" 0.98 0.01
    near "$(cell p.tsv "Alpha one" depth)" 1 0.05
    [[ $(cell p.tsv "unknown Gamma species" status) == unknown && $(cell p.tsv "Gamma one" status) != present ]]
}

@test "nor are those that a short read's qualities tell of, but filler qualities excuse nothing" {
    diadem reads -q --model "$MODEL" "$WORLD/mixed.fq" | diadem abundance profile --model "$MODEL" >p.tsv
    [[ $(cell p.tsv "Alpha one" status) == present && $(cell p.tsv "Gamma one" status) != present ]]
    near "$(cell p.tsv "Alpha one" identity)" 0.98 0.005
    profile_of mixed
    for filler in '!' '#' '$' I; do
        paste - - <"$WORLD/mixed.fa" |
            awk -v filler="$filler" '{ q = $2; gsub(/./, filler, q); print "@" substr($1, 2) "\n" $2 "\n+\n" q }' |
            diadem reads -q --model "$MODEL" | cmp - calls.tsv
    done
}

@test "reads that tie go to the species that is present and has such stretches" {
    profile_of ties
    near "$(cell p.tsv "Delta d0" called_reads)" 800 80
    near "$(cell p.tsv "Delta d0" percent_classified)" 50 2
    near "$(cell p.tsv "Delta d2" percent_classified)" 50 2
}

@test "many well-matched reads that fail are pointed out, and count without the test" {
    profile_of rna
    [[ $(cell p.tsv "Alpha one" reads) == 0.00 && $(cell p.tsv Alpha library) == shotgun ]]
    grep -q -- --no-presence-test notes
    profile_of rna --no-presence-test
    near "$(cell p.tsv "Alpha one" reads)" 600 6
    [[ $(cell p.tsv Alpha library) == untested ]]
    profile_of mixed
    run -1 grep -q -- --no-presence-test notes
}

@test "captured stretches of a known species are neither amplicons nor an unknown species" {
    for sample in captured faintly_captured; do
        profile_of $sample
        [[ $(cell p.tsv "Alpha one" status) == low_breadth && $(cell p.tsv Alpha library) == shotgun ]]
        run -1 grep -q '^unknown' p.tsv
    done
}

@test "amplicons are recognised, long or short, and profiled by their identity" {
    for sample in amplicons primed; do
        profile_of $sample
        [[ $(cell p.tsv unclassified library) == amplicon && $(cell p.tsv "Gamma one" status) != present ]]
        near "$(cell p.tsv "Alpha one" reads)" 150 3
        near "$(cell p.tsv "Beta one" reads)" 50 2
        near "$(cell p.tsv "Gamma" reads)" 100 5
    done
    diadem workflow explained p.tsv >page.json
    python3 -c 'import json; row = json.load(open("page.json"))["data"]["p"]; assert row["library"] == "amplicon" and 65 < row["known"] < 68, row'
}

@test "the test depends on neither threads nor chunks, and refuses places of another model" {
    profile_of mixed -t 1
    # shellcheck disable=SC2016 # split sets FILE
    tail -n +2 calls.tsv | split -n r/3 --filter='{ head -n 1 calls.tsv; cat; } >$FILE' - chunk
    diadem abundance profile -t 4 --model "$MODEL" chunk* | cmp - p.tsv
    as_saved <calls.tsv | diadem abundance profile --model "$MODEL" | cmp - p.tsv
    # shellcheck disable=SC2016 # awk expands them
    for change in '$(NF - 5) = 2' '$(NF - 5) = 99' '$(NF - 4) = 400000'; do
        awk -F'\t' -v OFS='\t' "NR == 2 { $change } 1" calls.tsv >bad.tsv
        fails_with 1 "line 2: the model has no such place" diadem abundance profile --model "$MODEL" -o out bad.tsv
    done
    cut -f 1-8 chunkaa >placeless
    fails_with 1 "only some" diadem abundance profile --model "$MODEL" -o out chunkab placeless
    nothing_written out
}
