#!/usr/bin/env bats
# These need a GPU: `make test-cuda`.
load ../common
load ../lstmattn
load ../lstmattn_train

setup_file() {
    make_genomes
    import_checkpoint 4
    reference reads 1 30 4 200 >r1.fa
    reference reads 2 30 100 150 >r2.fa
    export MODEL=$BATS_FILE_TMPDIR/k4.model
}

@test "gradients, steps, probabilities and attention agree with the CPU's, up to the paper's sizes" {
    "$DIADEM_BUILD/tests/unit/network_devices" "$(dirname "$(command -v diadem)")/diadem-cuda.so" >&3
}

@test "predict matches NumPy on TensorFlow's checkpoint: to 1e-4 with --exact, to 0.005 by default" {
    reference probabilities 4 "$FILES"/r[12].fa >expected
    probabilities 5 --device cuda --exact --attention weights.tsv --model "$MODEL" "$FILES"/r[12].fa >exact
    within 1e-4 expected exact
    within 1e-5 <(reference attention 4 "$FILES/r2.fa") <(awk '$2 == 2 { print $3 }' weights.tsv)
    within 0.005 expected <(probabilities 5 --device cuda --model "$MODEL" "$FILES"/r[12].fa)
    within 0.005 <(probabilities 5 --exact --one-strand --model "$MODEL" "$FILES/r1.fa") \
        <(probabilities 5 --device cuda --one-strand --model "$MODEL" "$FILES/r1.fa")
    cmp <(diadem reads --device cuda --model "$MODEL" "$FILES/r1.fa") \
        <(diadem lstmattn predict --device cuda --model "$MODEL" "$FILES/r1.fa")
}

@test "a read's result depends on neither its neighbours nor the threads" {
    reference reads 3 40000 3 400 >many.fa
    probabilities 5 --device cuda -t 1 --model "$MODEL" many.fa >forwards
    paste - - <many.fa | tac | tr '\t' '\n' | probabilities 5 --device cuda -t 7 --model "$MODEL" - | tac | cmp - forwards
    tail -n 2 many.fa | probabilities 5 --device cuda --model "$MODEL" - | cmp - <(tail -n 1 forwards)
}

@test "a network trained on the GPU runs on both, and its seed fixes it" {
    for threads in 1 3; do
        diadem lstmattn train --device cuda --steps 15 --pretrain-steps 100 --batch 48 -t $threads -o model.$threads "$FILES/genomes"
    done
    cmp model.1 model.3
    learned model.1 species
    within 0.005 <(probabilities 4 --exact --model model.1 "$FILES/reads.fa") \
        <(probabilities 4 --device cuda --model model.1 "$FILES/reads.fa")
}

@test "a run that is killed ends with the same model on the GPU, and can go on without one" {
    local plan=("${LSTM[@]}" --dense 13 --batch 4 --eval-reads 4 --eval-steps 1 --patience 0 --pretrain-steps 5 --steps 1000)
    train "${plan[@]}" --device cuda -q -o whole
    kill_during training "${plan[@]}" --device cuda --checkpoint-seconds 0 -o gpu.model
    cp gpu.model.checkpoint cpu.model.checkpoint
    train "${plan[@]}" --device cuda -o gpu.model 2>log
    train "${plan[@]}" -o cpu.model 2>>log
    [[ $(grep -c 'resuming training after step' log) -eq 2 ]]
    cmp whole gpu.model
}

@test "values beyond 16 bits are an error that --exact mends" {
    edit_model "$MODEL" loud.model 'for layer, factor in ("dense_1", 1e6), ("dense_2", 1e-6): tensors[f"network.{layer}.weights"] *= factor'
    fails_with 1 "--exact" diadem lstmattn predict --device cuda --model loud.model -o calls.tsv "$FILES/r1.fa"
    nothing_written calls.tsv
    diadem lstmattn predict --device cuda --exact --model loud.model -o calls.tsv "$FILES/r1.fa"
}

@test "a GPU that is hidden or too small is refused" {
    CUDA_VISIBLE_DEVICES='' fails_with 1 "no GPU to use" diadem lstmattn predict --device cuda --model "$MODEL" "$FILES/r1.fa"
    fails_with 1 "GB free; lower --batch" train --device cuda --lstm 2048 --batch 65536 --max-length 500 -o model
    nothing_written model
}
