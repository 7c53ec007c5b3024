#!/usr/bin/env bash
# The recipe of the built-in contig model; models/MODEL_CARD.md explains it.
# Usage: train_contigs.sh CORPUS TIARA_MODEL OUTPUT
# CORPUS holds a FASTA file, or a folder of genomes, for each class or for each of its sources, as contig_corpus.py
# writes them. With TIARA_MODEL as "none" there are no voters.
# PERCENT in the environment shortens the training of the networks themselves.
set -euo pipefail
corpus=("$1"/*) tiara=$2 output=$3
percent=${PERCENT:-100}
voters=$(mktemp -d)
trap 'rm -r "$voters"' EXIT

# train_stage STAGE VOTER_UNITS1 VOTER_UNITS2 VOTE_WEIGHT EXAMPLES OPTION...
train_stage() {
    local voter=()
    if [[ $tiara != none ]]; then
        # Brief and gentle, on long real fragments of cells: more training would wear away what Tiara knows.
        diadem mlp train --stage "$1" -o "$voters" --start-from "$tiara" --hidden1 "$2" --hidden2 "$3" --no-frames \
            --epochs 1 --examples 80000 --rate 0.0003 --shortest 2500 --dropout 0 --drift 0 --errors 0 --decoys 0 \
            --unknown-weight 0 "${corpus[@]}"
        voter=(--voter "$voters" --vote-weight "$4")
    fi
    diadem mlp train --stage "$1" -o "$output" "${voter[@]}" --epochs 1 --examples $(($5 * percent / 100)) \
        --dropout 0.1 --drift 0.6 --validation 0.05 "${@:6}" "${corpus[@]}"
}

train_stage 1 288 160 0.9 14000000 --hidden1 128 --hidden2 64 --rate 0.0005
train_stage 2 128 64 0.6 3000000 --hidden1 48 --hidden2 32 --rate 0.0007 --words 2
