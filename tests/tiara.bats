#!/usr/bin/env bats
# The importer, and diadem-tiara as Tiara's callers use it. tests/peers/tiara.bats compares with Tiara itself.
load common
load contigs

@test "every label equals the tables packaged with Tiara" {
    unpack_tiara_tests
    for name in archaea bacteria eukarya mitochondria plast; do
        # Tiara ignores lower-case bases, and made those tables without them.
        zcat test_data/${name}_fr.fasta.gz | sed '/>/!s/[a-z]/N/g' | diadem-tiara >ours.txt
        cmp <(sort ours.txt) <(sort test_data/${name}_out.txt)
    done
}

@test "the package's folder imports to the same files as its wheel, and Python opens them" {
    python -m zipfile -e "$WHEEL" site-packages
    diadem import tiara site-packages/tiara -o model
    diff -r model "$TIARA"
    python -c 'import glob, safetensors.numpy as files
shapes = [files.load_file(path)["layer1.weight"].shape for path in sorted(glob.glob("model/*"))]
assert shapes == [(2048, 256), (2048, 1024), (2048, 4096), (256, 256), (256, 1024), (256, 4096), (128, 16384)], shapes'
}

@test "the importer runs no pickle, and checks hashes when asked" {
    mkdir -p tiara/models/nnet-models
    python -c 'import os, pickle
class Marker:
    def __reduce__(self):
        return os.mkdir, ("ran",)
open("tiara/models/nnet-models/first_nnet_kmer_4.pkl", "wb").write(pickle.dumps(Marker(), 2) * 5)'
    fails_with 1 "first_nnet_kmer_4.pkl: it is not in PyTorch's old format" diadem import tiara tiara -o model
    fails_with 1 "does not have the hash" diadem import tiara --sha256 "$ROOT/models/tiara.sha256" tiara -o model
    fails_with 1 "does not exist" diadem import tiara absent -o model
    [[ ! -e ran && ! -e model ]]
}

@test "linked as tiara: three fields, whole headers, no short contigs, organelles last, and a log" {
    ln -s "$(command -v diadem-tiara)" tiara
    zcat "$EXAMPLE" | sed '1s/ /\t/' >dataset_1.dat
    ./tiara -i dataset_1.dat -o new/folder/out.txt --threads 2
    [[ $(awk -F'\t' '{ print NF }' new/folder/out.txt | uniq) == 3 ]]
    [[ $(sed -n 2p new/folder/out.txt) == "AE015924.1:1-15000 Porphyromonas gingivalis W83	bacteria	n/a" ]]
    [[ $(wc -l <new/folder/out.txt) -eq $((1 + $(one_line_each <dataset_1.dat | awk 'length($NF) >= 3000' | wc -l))) ]]
    [[ $(awk -F'\t' '{ print $2 == "organelle" }' new/folder/out.txt | uniq | xargs) == "0 1" ]]
    grep -q "^	organelle: $(grep -c '	organelle	' new/folder/out.txt)$" new/folder/log_out.txt
}

@test "class files have Tiara's names, exist only if not empty, and are compressed only by --gzip" {
    diadem-tiara -i "$EXAMPLE" -o plain/out.txt --tf mit pla unk
    [[ $(cd plain && echo *) == "log_out.txt mitochondrion_contigs.fa.gz out.txt plastid_contigs.fa.gz" ]]
    diadem-tiara --to_fasta all --gz -i "$EXAMPLE" -o packed/out.txt
    zcat packed/out.txt.gz | cmp - plain/out.txt
    zcat packed/plastid_contigs.fa.gz.gz | cmp - plain/plastid_contigs.fa.gz
    gzip -t packed/log_out.txt.gz packed/archaea_contigs.fa.gz.gz
}

@test "the spellings that callers use" {
    diadem-tiara -i "$EXAMPLE" --min_len 1000 --probabilities --prob_cutoff 0.9 0.9 >expected.txt
    [[ $(head -n 1 expected.txt | cut -f 4- | xargs) == "org bac arc euk unk1 pla unk2 mit" ]]
    diadem-tiara -i "$EXAMPLE" "-m 1000" --pr --pr -p 0.9 -v | cmp - expected.txt
    zcat "$EXAMPLE" | diadem-tiara -p 0.9 0.9 --min=1000 --pr --k1 6 --second_stage_kmer 7 | cmp - expected.txt
    fails_with 2 "takes one of" diadem-tiara -i "$EXAMPLE" --tf virus
    fails_with 1 "has no stage 1 for k = 7" diadem-tiara -i "$EXAMPLE" --k1 7
}

@test "without the published weights it says how to get them, and --model names others" {
    export DIADEM_TIARA_MODEL=absent
    fails_with 1 "make tiara-models" diadem-tiara -i "$EXAMPLE" -o out.txt
    nothing_written out.txt
    diadem-tiara -i "$EXAMPLE" --model "$BUILT_IN" -m 0 --pr | cut -f 2- | sort >ours.txt
    diadem contigs -m 0 "$EXAMPLE" | cut -f 2,3,5-8,10-12 | sort | cmp - <(cut -f 1-6,8- ours.txt | sort)
    # Tiara's table has no column for viruses, so `unk1` takes their probability.
    diadem-tiara -i "$EXAMPLE" --model "$BUILT_IN" -m 0 --pr | awk -F'\t' -v OFS='\t' 'NR > 1 { sub(/ .*/, "", $1); print $1, $8 }' | sort >folded
    diadem contigs -m 0 "$EXAMPLE" | awk -F'\t' -v OFS='\t' 'NR > 1 { print $1, $9 + $13 }' | sort >summed
    close_to 3e-6 folded summed
}
