#!/usr/bin/env bats
# Training contig networks. The gradients are checked in unit/mlp_gradients.c.
load common
load contigs

SMALL=(-k 4 --hidden1 32 --hidden2 16 --epochs 2 --examples 3000 --rate 0.01)
LONGER=("${SMALL[@]}" --examples 8000)

setup_file() {
    for class in bacteria archaea eukarya mitochondrion plastid; do
        example_of $class >"$BATS_FILE_TMPDIR/$class.fa"
    done
}

train() {
    diadem mlp train "${SMALL[@]}" "$@" "$BATS_FILE_TMPDIR"/*.fa
}

# right_calls MODEL [OPTION]...: how many of the example's 64 contigs of 3 kb or more get their true class.
right_calls() {
    diadem contigs --model "$@" -m 3000 "$EXAMPLE" | final_classes | grep -c -x -F -f "$TRUTH"
}

@test "both stages train from FASTA files into a model that diadem contigs runs" {
    train --stage 1 -o model 2>log
    train --stage 2 -o model
    grep -q "epoch 2 of 2: loss .*, validation F1" log
    [[ $(right_calls model) -ge 58 ]]
    diadem contigs --model model "$EXAMPLE" >default.tsv
    diadem contigs --model model --exact "$EXAMPLE" >exact.tsv
    close_to 1e-4 default.tsv exact.tsv
}

@test "the seed fixes the model, at any thread count" {
    options=(--examples 1000 --teacher "$BUILT_IN" --stranded)
    train "${options[@]}" -t 1 -o one
    train "${options[@]}" -t 3 -o three
    train "${options[@]}" -t 1 -o other --seed 2
    diff -r one three
    run ! diff -r one other
}

@test "classes of one's own name the columns of mlp predict" {
    mkdir host
    example_of eukarya | awk '/^>/ { n++ } { print >("host/genome" n % 3 ".fna") }'
    diadem mlp train "${SMALL[@]}" -o model host/ "gut microbe=$BATS_FILE_TMPDIR/bacteria.fa" "gut microbe=$BATS_FILE_TMPDIR/archaea.fa" 2>log
    grep -q "host: 3 genomes" log
    grep -q "gut microbe: 2 genomes" log
    example_of eukarya | run_stage 1 model -m 5000 >table.tsv
    [[ $(head -n 1 table.tsv) == "sequence_id	length	host	gut microbe" ]]
    awk 'NR > 1 && $3 != "n/a" { n++; right += $3 > 0.5 } END { exit !(n > 5 && right == n) }' table.tsv
    fails_with 1 "has classes of its own" diadem contigs --model model "$EXAMPLE"
}

# bats test_tags=unsanitized
@test "validation holds out whole genomes, so it cannot be passed by heart" {
    # Two classes of random genomes, each with a composition of its own: there is nothing to learn but the genomes.
    python -c 'import random
random.seed(1)
for name in "ab":
    with open(name + ".fa", "w") as file:
        for genome in range(30):
            words = ["".join(random.choices("ACGT", k=5)) for _ in range(12)]
            for part in range(3):
                print(f">{name}{genome}|{part}", "".join(random.choices(words, k=300)), sep="\n", file=file)'
    diadem mlp train "${LONGER[@]}" --drift 0 --validation 0.5 -o model a.fa b.fa | awk 'NR == 2 { exit !($8 < 0.75) }'
    sed -i 's/|/_/' a.fa b.fa
    diadem mlp train "${LONGER[@]}" --drift 0 --validation 0.1 -o model a.fa b.fa | awk 'NR == 2 { exit !($8 > 0.9) }'
}

# bats test_tags=unsanitized
@test "protein words tell apart lineages of one composition, in genomes that were held out" {
    hard_input lineage 1 >a.fa
    hard_input lineage 2 >b.fa
    f1() { diadem mlp train "${LONGER[@]}" --fragment 1000 --validation 0.3 "$@" a.fa b.fa | awk 'NR == 2 { print $8 }'; }
    awk -v with="$(f1 -o with)" -v without="$(f1 --words 0 -o without)" 'BEGIN { exit !(with > 0.9 && without < 0.8) }'
    # A stream names its table, since the counts mean nothing beside another.
    f1 --words 0.01 -o other
    diadem kmerize --model with -o stream a.fa
    fails_with 1 "with the words of table" diadem tfidf apply --model other stream
}

@test "viruses are learnt as a class, and decoys as unknown" {
    diadem mlp train "${LONGER[@]}" --decoys 0.2 -o model "$BATS_FILE_TMPDIR"/{bacteria,eukarya}.fa virus="$BATS_FILE_TMPDIR/archaea.fa"
    train --stage 2 -o model
    example_of archaea | diadem contigs --model model -m 3000 | final_classes | grep -v short >calls
    [[ $(grep -c -v virus calls) -le 1 && $(wc -l <calls) -gt 10 ]]
    [[ $(hard_input random_dna | diadem contigs --model model | cut -f 2 | grep -c unknown) -ge 90 ]]
    [[ $(example_of archaea | diadem tiara --model model | cut -f 2 | grep -c unknown) -gt 10 ]]
}

@test "a class's sources are drawn by their weights" {
    same=$BATS_FILE_TMPDIR/bacteria.fa
    share_of_a() {
        diadem mlp train "${SMALL[@]}" --words 0 --validation 0 -o model "$@" >ranking.tsv
        run_stage 1 model -m 1000 "$same" | awk 'NR > 1 && $3 != "n/a" { sum += $3; n++ } END { printf "%.0f", 100 * sum / n }'
    }
    [[ $(share_of_a "a@3-one=$same" "a@2-two=$same" "b=$same") -gt 65 && $(share_of_a "a@0.2=$same" "b=$same") -lt 35 ]]
}

@test "lists make a search that is ranked by validation F1 and keeps the best" {
    train -k 1,4 --rate 0.01,0.000001 --examples 1500 -o model >ranking.tsv
    [[ $(tail -n +2 ranking.tsv | cut -f 2,6 | sort | xargs) == "1 0.01 1 1e-06 4 0.01 4 1e-06" ]]
    tail -n +2 ranking.tsv | cut -f 8 | sort -c -r
    [[ $(sed -n 2p ranking.tsv | cut -f 1,2,6 | xargs) == "1 4 0.01" && $(ls model) == stage1.k4.safetensors ]]
}

@test "a network that starts from Tiara's, or is only taught by it, knows classes that its corpus lacks" {
    two=("$BATS_FILE_TMPDIR"/{bacteria,eukarya}.fa)
    archaeal_calls() { example_of archaea | run_stage 1 "$1" -m 5000 | awk '$6 + 0 > $4 + $7' | wc -l; }
    diadem mlp train "${SMALL[@]}" -o alone "${two[@]}"
    diadem mlp train "${SMALL[@]}" --start-from "$TIARA" --hidden1 256 --hidden2 128 --rate 1e-6 --epochs 1 --examples 1000 -o started "${two[@]}"
    [[ $(archaeal_calls alone) -eq 0 && $(archaeal_calls started) -ge 8 ]]
    # The labels are swapped, so what is right comes from the teacher.
    diadem mlp train "${SMALL[@]}" --teacher "$BUILT_IN" --teacher-share 1 --epochs 1 -o taught \
        bacteria="$BATS_FILE_TMPDIR/archaea.fa" archaea="$BATS_FILE_TMPDIR/bacteria.fa"
    [[ $(archaeal_calls taught) -ge 8 ]]
}

@test "a voter settles what the network leaves in doubt" {
    train --words 0 -o voter
    train --stage 2 -o blend
    diadem mlp train "${SMALL[@]}" --voter voter --vote-weight 5 --words 0 -o blend {bacteria,archaea,eukarya,plastid}="$EXAMPLE"
    [[ $(right_calls blend -p 0.3) -ge 58 ]]
    fails_with 1 "has a voter itself" train --voter blend -o twice
    train -o worded
    fails_with 1 "has a table of words" train --voter worded -o other
    fails_with 1 "has other features" train --voter voter --no-frames -o other
}

@test "a corpus that cannot train is refused" {
    fails_with 1 "two classes or more" diadem mlp train -o model "$BATS_FILE_TMPDIR"/{plastid,mitochondrion}.fa
    sed 's/^>/>genome|/' "$BATS_FILE_TMPDIR/archaea.fa" >archaea.fa
    fails_with 1 "archaea: validation needs two genomes" diadem mlp train -o model archaea.fa "$BATS_FILE_TMPDIR/bacteria.fa"
    fails_with 1 "its classes, or their order, differ" diadem mlp train --teacher "$BUILT_IN" -o model {a,b}="$EXAMPLE"
    fails_with 2 "takes whole numbers" train -k 4.5 -o model
    [[ ! -e model ]]
}
