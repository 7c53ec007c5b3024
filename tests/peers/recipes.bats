#!/usr/bin/env bats
# Runs docs/recipes.md, and gives Bandage its colours. Needs `make deps-viewers`.
load ../common
load ../contigs
load ../workflows

# follow HEADING...: the `sh` blocks under the headings that begin so.
follow() {
    ln -s "$ROOT/examples" "$ROOT/models" .
    awk -v wanted="^## ($(IFS='|' && echo "$*"))" '/^## / { chosen = $0 ~ wanted } /^```/ { inside = $0 == "```sh"; next }
        inside && chosen' "$ROOT/docs/recipes.md" >recipe.sh
    bash -e -o pipefail recipe.sh
}

# likeliest TABLE: each contig's column of the highest probability, by the names that mag and VEBA use.
likeliest() {
    columns_of bac arc euk org unk1 <"$1" | awk 'BEGIN { split("bac arc euk org unk1", name) }
        { best = 1; for (i = 2; i <= 5; i++) if ($i > $best) best = i; print name[best] }' | xargs
}

@test "nf-core/mag's Tiara job runs Diadem, though containers or conda are on" {
    follow 'A .tiara' nf-core/mag
    cat >main.nf <<EOF
process TIARA_TIARA {
    conda 'no-such-package'
    container 'no-such-image'
    input:
    path fasta
    output:
    path 'sample.txt', emit: table
    path 'log_*.txt'
    script:
    "tiara -i \${fasta} -o sample.txt --threads \${task.cpus} --min_len 3000 --probabilities"
}
workflow {
    TIARA_TIARA(file('$FUNGUS')).table.subscribe { table -> table.copyTo('table.tsv') }
}
EOF
    printf 'docker.enabled = true\nconda.enabled = true\n' >nextflow.config
    nextflow run main.nf -ansi-log false -c diadem.config
    [[ $(likeliest table.tsv) == 'euk euk euk bac unk1 org' ]]
}

@test "VEBA's two calls of tiara run Diadem" {
    export CONDA_PREFIX=$PWD/environment
    install -D /bin/false environment/bin/tiara
    follow 'A .tiara' VEBA
    zcat "$FUNGUS" | tee bins.fa | environment/bin/tiara -o piped/tiara_output.tsv --probabilities -m 3000 -t 2
    environment/bin/tiara -i bins.fa -o tiara_output.tsv --probabilities -m 3000 -t 2
    cmp tiara_output.tsv piped/tiara_output.tsv
    [[ $(likeliest tiara_output.tsv) == 'euk euk euk bac unk1 org' ]]
}

@test "BlobToolKit takes the calls, and filters by them" {
    PATH=$PATH:$DIADEM_DEPS/blobtoolkit/bin follow BlobToolKit
    [[ $(grep '>' fungus.filtered.fa | tr -d '>' | xargs) == 'scaffold_1 scaffold_2 scaffold_3 mitochondrion satellite scrap' ]]
    python3 -c '
import json
field = json.load(open("dataset/diadem_mixed.json"))
assert [field["keys"][value] for value in field["values"]][:3] == ["yes", "yes", "no"], field
assert json.load(open("dataset/meta.json"))["plot"]["cat"] == "diadem"'
}

@test "Bandage draws each segment in its class's colour" {
    zcat "$GRAPH" >graph.gfa
    diadem contigs --bandage colours.csv graph.gfa
    QT_QPA_PLATFORM=offscreen XDG_RUNTIME_DIR=$PWD Bandage image graph.gfa graph.svg --colors colours.csv
    [[ $(for colour in 0072b2 009e73 c8c8c8; do grep -c "fill=\"#$colour\"" graph.svg; done | xargs) == '4 3 2' ]]
}
