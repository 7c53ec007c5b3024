#!/usr/bin/env bats
# Labels that resemble each other: strains' shares, groups and warnings.
load common
load abundance

setup_file() {
    export WORLD=$BATS_FILE_TMPDIR
    cd "$WORLD" || return
    python3 -B "$ROOT/tests/community_world.py" strains
}

# profile_by MODEL SAMPLE: writes calls.tsv and p.tsv.
profile_by() {
    diadem reads -q --model "$1" "$WORLD/$2.fa" | tee calls.tsv | diadem abundance profile --model "$1" -o p.tsv
    cut -f 1,2,4,6,8,10 p.tsv
}

has_the_three_strains() {
    near "$(cell p.tsv strain0 percent_classified)" 71 5
    near "$(cell p.tsv strain1 percent_classified)" 19 5
    near "$(cell p.tsv strain2 percent_classified)" 10 5
    [[ $(awk -F'\t' '$2 == "strain" && $6 > 0' p.tsv | wc -l) == 3 ]]
}

@test "strains' shares allow for how much of each is distinctive, and a new strain is none of them" {
    diadem train -o model "$WORLD/strains.tsv" 2>notes
    run -1 grep -q warning notes
    profile_by model three
    has_the_three_strains
    profile_by model new
    near "$(cell p.tsv "Alpha one" reads)" 5000 25
    [[ -z $(awk -F'\t' '$2 == "strain" && $6 > 0' p.tsv) ]]
}

@test "labels without lineages are grouped, in any number of parts, so that a tie names its group" {
    diadem train -o model "$WORLD/plain"
    profile_by model three
    (($(cut -f 2 calls.tsv | grep -cx unclassified) < 200)) # some tie with the plasmid
    has_the_three_strains
    [[ $(cell p.tsv strain1 lineage) == "g__cousin cluster;s__strain0 group;t__strain1" ]]
    diadem train -t 3 --part-size 700K -o parts.model "$WORLD/plain"
    cmp <(lineages model) <(lineages parts.model)
    [[ $(lineages model | awk -F'\t' '!$2 { print $1 }' | xargs) == "plasmid stranger" ]]
}

@test "an addition groups afresh: a lineage replaces a group, and draws in the labels of its species" {
    diadem train -o model "$WORLD/plain"
    printf 'genome\tlabel\tlineage\n%s\tstrain3\tg__Alpha;s__Alpha one\n' "$WORLD/plain/strain3.fa" >more.tsv
    diadem add --model model -o more.model more.tsv
    [[ $(lineages more.model | grep -c 's__Alpha one$') == 8 && $(lineages more.model) != *group* ]]
}

@test "twins are named, and their reads go to what they have in common" {
    mkdir twins
    cp "$WORLD/plain/stranger.fa" twins
    cp "$WORLD/plain/strain0.fa" twins/a.fa
    cp twins/{a,b}.fa
    diadem train -o model twins 2>notes
    grep -q 'warning: "a" and "b" are twins' notes
    profile_by model new
    near "$(cell p.tsv "a group" reads)" 5000 25
    printf 'genome\tlabel\tlineage\ntwins/a.fa\tAlpha one\tg__Alpha\ntwins/b.fa\tAlpha two\tg__Alpha\n' >two.tsv
    diadem train -o model two.tsv 2>notes
    grep -q '"Alpha one" and "Alpha two" are twins in different species' notes
    profile_by model new
    near "$(cell p.tsv Alpha reads)" 5000 25
    run -1 grep -q unknown p.tsv
}

@test "a genome that contradicts its lineage is named" {
    sed "s|^plain|$WORLD/&|; /strain4/s/g__.*/g__Beta;s__Beta one/" "$WORLD/strains.tsv" >wrong.tsv
    printf '%s\todd\tg__Alpha;s__Alpha one\n' "$WORLD/plain/stranger.fa" >>wrong.tsv
    diadem train -o model wrong.tsv 2>notes
    grep -q '"strain0" and "strain4" are one species by their genomes, but not by their lineages' notes
    grep -q '"odd" is unlike every other label of its species, Alpha one' notes
}
