#!/usr/bin/env bats
# Runs the `sh` blocks of the tutorials, as a reader would from the repository's root.
load common

follow() {
    ln -s "$ROOT/examples" "$ROOT/models" .
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$ROOT/docs/$1" >tutorial.sh
    bash -e -o pipefail tutorial.sh
}

@test "classifying contigs" {
    follow contigs.md
    [[ $(wc -l <mine.tsv) -eq 83 && -s windows.bed ]]
    grep -q "^plastid	organelle	plastid	" bins.tsv
}

@test "cleaning assemblies" {
    follow cleaning.md
    [[ $(grep -c '>' clean.removed.fa) == 2 && -s sorted/eukarya/bin.1.fa && -s report.html && -s colours.csv ]]
    grep -q 'Vibrio cholerae' regions.bed
}

@test "moving from Tiara" {
    follow tiara.md
    [[ -s out/calls.txt && -s out/plastid_contigs.fa.gz ]]
}

@test "from genomes and reads to biomarkers" {
    follow tutorial-reads.md
    [[ $(zcat clean_1.fq.gz | wc -l) -eq $((4 * $(tail -n +2 case1.calls.tsv | cut -f 2 | grep -c -v -x host))) ]]
}

@test "moving from DeepMicrobes" {
    follow deepmicrobes.md
    grep -q "^unclassified" profile.tsv
}

@test "every link in the documents leads to a file" {
    local count=0
    while IFS=: read -r page target; do
        [[ -e $(dirname "$page")/$target ]] || { echo "$page: $target" && return 1; }
        count=$((count + 1))
    done < <(grep -r -o -P --include='*.md' '\]\(\K(?!https?:)[^)#]+' "$ROOT"/{README.md,docs,examples,models,workflows})
    [[ $count -gt 20 ]]
}
