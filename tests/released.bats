#!/usr/bin/env bats
# The files of earlier releases keep their meaning, and every kind of model is a true safetensors file.
load common
load contigs
load lstmattn

RELEASED=$ROOT/tests/data/released

# gives NAME: standard input is the table expected/NAME.tsv, but for the last digits that depend on the CPU.
gives() {
    cat >"$1.tsv"
    close_to 2e-3 "$RELEASED/expected/$1.tsv" "$1.tsv"
}

without_last() {
    awk -F'\t' -v OFS='\t' -v count="$1" '{ NF -= count } 1'
}

@test "a released contig model, stream and idf file give their tables" {
    diadem contigs --exact --model "$RELEASED/contigs" "$EXAMPLE" | cut -f 1-12 | gives contigs
    diadem mlp predict --exact --model "$RELEASED/contigs" "$RELEASED/weighted.stream" | gives stream
    diadem tfidf apply --idf "$RELEASED/idf.safetensors" "$RELEASED/weighted.stream" | diadem kmerize --text |
        cut -f 1-12 | gives idf
}

@test "a contig model and a stream of format 2 give their tables" {
    diadem contigs --exact --model "$RELEASED/contigs.2" "$EXAMPLE" | gives contigs.2
    diadem mlp predict --exact --model "$RELEASED/contigs.2" "$RELEASED/weighted.2.stream" | gives stream.2
}

@test "released read models give their calls, and can be added to" {
    diadem reads --model "$RELEASED/reads.3.model" "$RELEASED/reads.fa" | without_last 3 | gives reads.3
    diadem seeds call --model "$RELEASED/reads.3.model" "$RELEASED"/[12].evidence | without_last 3 | gives reads.3
    diadem add --model "$RELEASED/reads.3.model" --host "$EXAMPLE" -o host.model
    diadem lstmattn predict --exact --probabilities --model "$RELEASED/network.model" "$RELEASED/reads.fa" | gives network
    diadem lstmattn predict --exact --probabilities --model "$RELEASED/reads.model" "$RELEASED/reads.fa" | gives advice
    mkdir more
    example_of plastid >more/Acorus.fa
    diadem add --model "$RELEASED/reads.model" -o more.model more
    diadem reads --model more.model more/Acorus.fa | grep -q Acorus
}

# Its genomes are indexed afresh, so confidences are today's, and a read that was changed may get its species.
@test "a read model of format 1 gives its taxa, also by way of evidence, and converts for good" {
    diadem reads --model "$RELEASED/reads.model" "$RELEASED/reads.fa" >calls.tsv 2>note
    grep -q 'seeds convert' note
    cmp <(grep -v drifted calls.tsv | cut -f 1-3) <(grep -v drifted "$RELEASED/expected/reads.tsv" | cut -f 1-3)
    cmp <(cut -f 1,2 calls.tsv | cut -d ' ' -f 1) <(cut -f 1,2 "$RELEASED/expected/reads.tsv" | cut -d ' ' -f 1)
    diadem seeds match -q --part 1 --model "$RELEASED/reads.model" "$RELEASED/reads.fa" |
        diadem seeds call -q --model "$RELEASED/reads.model" | cmp - calls.tsv
    diadem seeds convert -q --model "$RELEASED/reads.model" -o new.model
    diadem reads --model new.model "$RELEASED/reads.fa" 2>note | cmp - calls.tsv
    run ! grep -q 'seeds convert' note
}

@test "a released model keeps the taxids of its lineages" {
    diadem inspect -q "$RELEASED/taxids.model" | cmp - "$RELEASED/expected/taxids.tsv"
}

@test "released calls and profiles still give profiles and tables" {
    diadem abundance profile --model "$RELEASED/reads.model" -o new.tsv "$RELEASED/expected/reads.tsv" 2>note
    grep -q 'no species is tested' note
    cmp <(cut -f 1-5 new.tsv | sort) <(cut -f 1-5 "$RELEASED/profile.tsv" | sort)
    for rank in species all; do
        diadem abundance table --rank $rank --value called_reads new.tsv "$RELEASED/profile.tsv" |
            awk -F'\t' 'NR > 1 && $2 != $3 { exit 1 } END { exit NR < 4 }'
    done
}

@test "Python's safetensors opens every kind of model, and what it saves gives the same results" {
    example_of plastid >plastid.fa
    example_of mitochondrion >mitochondrion.fa
    reference=$ROOT/examples/reads/reference.tsv
    network=(-k 4 --embedding 4 --dense 4 --lstm 4 --attention 4 --rows 2 --steps 2 --pretrain-steps 0 --batch 4 --eval-reads 4)
    diadem mlp train --stage 2 -k 2 --hidden1 3 --hidden2 3 --epochs 1 --examples 50 -o contigs plastid.fa mitochondrion.fa
    diadem kmerize -k 3 plastid.fa | diadem tfidf fit -o idf.model
    diadem train -o reads.model "$reference"
    diadem lstmattn train "${network[@]}" -o network.model "$reference"
    import_checkpoint 3
    mkdir resaved
    python - ./*.model contigs/* "$BUILT_IN"/* "$TIARA/stage1.k4.safetensors" <<'PYTHON'
import pathlib, sys, zlib
from safetensors import safe_open
from safetensors.numpy import save_file
for path in sys.argv[1:]:
    with safe_open(path, "np") as file:
        metadata, tensors = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}
    assert tensors and all(metadata[f"crc32.{name}"] == f"{zlib.crc32(values):08x}" for name, values in tensors.items())
    save_file(tensors, pathlib.Path("resaved", pathlib.Path(path).name), metadata)
PYTHON
    for model in reads network k3; do
        diadem reads --model $model.model "$RELEASED/reads.fa" >calls.tsv
        diadem reads --model resaved/$model.model "$RELEASED/reads.fa" | cmp - calls.tsv
    done
    diadem contigs plastid.fa >calls.tsv
    diadem contigs --model resaved plastid.fa | cmp - calls.tsv
}

@test "tensors that overlap or leave a gap are refused, as safetensors refuses them" {
    LC_ALL=C sed 's/"data_offsets":\[0,/"data_offsets":[4,/' "$RELEASED/network.model" >gap.model
    fails_with 1 "does not follow the tensor before it" diadem reads --model gap.model "$RELEASED/reads.fa"
}

@test "contig weights so large that the sums would overflow are refused" {
    edit_model "$RELEASED/contigs/stage1.k4.safetensors" huge.safetensors 'tensors["layer1.weight"][0, 0] = 3e38'
    fails_with 1 '"layer1.weight" holds a value beyond' diadem mlp predict --model huge.safetensors "$RELEASED/weighted.stream"
}
