#!/usr/bin/env bats
load common
load lstmattn
load lstmattn_train

setup_file() {
    make_genomes
}

# bats test_tags=unsanitized
@test "the compact preset learns, from a folder of genomes" {
    diadem lstmattn train --steps 15 --pretrain-steps 100 --batch 48 -o model "$FILES/genomes" 2>log
    grep -q 'k 8, embedding 32, LSTM 32, attention 32 x 4 rows, dense 256' log
    learned model species
    within 0.05 <(probabilities 4 --model model "$FILES/reads.fa") <(probabilities 4 --exact --model model "$FILES/reads.fa")
    nothing_written model.checkpoint
}

@test "the LSTM learns without pre-training, at a rank of the lineage" {
    train "${LSTM[@]}" --pretrain-steps 0 --steps 120 --rank genus -o model
    learned model genus
    [[ $(diadem lstmattn predict -q --probabilities --model model /dev/null) == *$'seed\tAlpha\tBeta' ]]
}

@test "Embed + Pool learns, and matches NumPy" {
    train --pool --steps 400 -o model
    learned model species
    reference reads 1 20 7 200 >random.fa
    within 1e-4 <(reference pool model random.fa) <(probabilities 4 --exact --model model random.fa)
    fails_with 1 "has no attention" diadem lstmattn predict --model model --attention weights random.fa
}

@test "rounding the embedding to bytes changes little" {
    train --pool --steps 60 -o small
    train --pool --steps 60 --float-embedding -o large
    within 0.02 <(probabilities 4 --model small "$FILES/reads.fa") <(probabilities 4 --model large "$FILES/reads.fa")
    (($(stat -c %s large) > 3 * $(stat -c %s small)))
}

@test "hashed, codon-spaced words learn, and ignore third positions" {
    train --pool --dense 0 --rate 0.02 -k 20 --hashed-rows 30000 --codon-gaps --steps 200 -o model
    learned model species
    printf '>a\nACGTTGCAGTCCATAGGACT\n>b\nACATTCCATTCGATCGGTCT\n>c\nCCGTTGCAGTCCATAGGACT\n' >words.fa
    [[ $(probabilities 4 --model model words.fa | uniq -c | awk '{ print $1 }' | xargs) == "2 1" ]]
}

@test "layers large enough for BLAS and int8 give the same model at any thread count, and the same results in any batch" {
    for threads in 1 3; do
        train "${LSTM[@]}" --dense 1030 --rate 0.001 --steps 3 --pretrain-steps 50 -t $threads -o model.$threads
    done
    cmp model.1 model.3
    within 0.05 <(probabilities 4 --model model.1 "$FILES/reads.fa") <(probabilities 4 --exact --model model.1 "$FILES/reads.fa")
    within 1e-5 <(probabilities 4 --exact --model model.1 "$FILES/reads.fa" | tail -n +4) \
        <(tail -n +7 "$FILES/reads.fa" | probabilities 4 --exact --model model.1 -)
    cmp <(probabilities 4 --model model.1 "$FILES/reads.fa" | tail -n +4) \
        <(tail -n +7 "$FILES/reads.fa" | probabilities 4 --model model.1 -)
}

@test "the seed fixes the model at any thread count" {
    for threads in 1 2 5; do
        train "${LSTM[@]}" --steps 6 --batch 150 --float-embedding -t $threads -o model.$threads
    done
    cmp model.1 model.2
    cmp model.1 model.5
    train "${LSTM[@]}" --steps 6 --batch 150 --float-embedding --seed 2 -o other
    run -1 cmp -s model.1 other
}

@test "a run that is killed resumes from its checkpoint, and ends with the same model" {
    local plan=("${LSTM[@]}" --batch 4 --eval-reads 4 --eval-steps 1 --patience 0 --float-embedding)
    for phase in pre-training training; do
        [[ $phase == training ]] && plan+=(--pretrain-steps 5 --steps 1000) || plan+=(--pretrain-steps 1000 --steps 5)
        train "${plan[@]}" -q -t 1 -o whole
        kill_during $phase "${plan[@]}" --checkpoint-seconds 0 -o $phase.model
        [[ ! -e $phase.model ]]
        fails_with 1 "of other genomes or settings" train "${plan[@]}" --divergence 0.2 -o $phase.model
        train "${plan[@]}" --checkpoint-seconds 0.02 -t 1 -o $phase.model 2>log
        grep -q "resuming $phase after step" log
        cmp whole $phase.model
        [[ ! -e $phase.model.checkpoint ]]
    done
}

@test "training stops when the evaluation stops improving" {
    train --pool --rate 0 --embedding-rate 0 --steps 100000 --eval-steps 2 --patience 3 -o model 2>log
    [[ $(grep -c 'training step' log) -eq 4 ]]
    grep -q 'stops early' log
    [[ -s model ]]
}

@test "the memory is stated first, is enough, and is refused if it is not there" {
    /usr/bin/time -f %M -o kilobytes diadem lstmattn train -k 10 --steps 1 -t 2 -o model "$FILES/genomes" 2>log
    local stated
    stated=$(awk '/training needs/ { printf "%d", $(NF - 3) * 2 ^ 20 }' log)
    ((stated < 2 * $(<kilobytes)))
    [[ -n $DIADEM_SANITIZED ]] || (($(<kilobytes) < stated))
    fails_with 1 "but only 1.00 GB is available" diadem lstmattn train --preset paper --max-memory 1G -o big "$FILES/genomes"
    fails_with 1 "GB is available" train -k 15 --embedding 2048 -o big
    nothing_written big
}

@test "the paper preset has the paper's sizes" {
    diadem lstmattn train --preset paper --hashed-rows 100 --batch 16 --dry-run -t 1 -o model "$FILES/genomes" 2>log
    grep -q 'k 12, embedding 100, LSTM 300, attention 350 x 30 rows, dense 3000' log
    nothing_written model
}

@test "references that cannot be learned from are refused" {
    mkdir genomes
    cp "$FILES/genomes/Alpha_one.fa" genomes
    fails_with 1 "but this has 1" diadem lstmattn train -o model genomes
    printf '>c\nNNNNACGTNNNN\n' >genomes/gaps.fa
    fails_with 1 "gaps.fa: the genome has no stretch" diadem lstmattn train -o model genomes
    fails_with 1 "family" train --rank family -o model
    nothing_written model
}

@test "outputs that cannot be written fail before training, and a checkpoint never harms another file" {
    fails_with 1 "missing/model" train --steps 100000000 -o missing/model
    fails_with 1 "missing/state" train --steps 100000000 --checkpoint-seconds 100000 --checkpoint missing/state -o model
    echo precious >notes
    fails_with 1 "notes" train --checkpoint notes -o model
    [[ $(<notes) == precious ]]
    train --pool --steps 2 --checkpoint ./model -o model
    [[ -s model ]]
}

@test "options that conflict have status 2" {
    for options in "-k 16" "--pool --lstm 4" "--codon-gaps" "--min-length 90 --max-length 80" "--min-length 5" \
        "--preset huge" "--checkpoint model"; do
        # shellcheck disable=SC2086 # several words
        fails_with 2 "" train $options -o model
    done
}
