#!/usr/bin/env bats
load common
load lstmattn

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    import_checkpoint 3
    import_checkpoint 4
    reference reads 1 30 4 200 >r1.fa
    reference reads 2 30 100 150 >r2.fa
    export FILES=$BATS_FILE_TMPDIR MODEL=$BATS_FILE_TMPDIR/k4.model
}

@test "predict matches NumPy on TensorFlow's checkpoints: to 1e-4 with --exact, to 0.05 by default, on every CPU path" {
    for k in 3 4; do
        reference probabilities $k "$FILES"/r[12].fa >expected
        for cpu in avx512 avx2 plain; do
            DIADEM_CPU=$cpu probabilities 5 --exact --model "$FILES/k$k.model" "$FILES"/r[12].fa >exact
            DIADEM_CPU=$cpu probabilities 5 --model "$FILES/k$k.model" "$FILES"/r[12].fa >rounded
            within 1e-4 expected exact
            within 0.05 expected rounded
        done
        run -1 within 0.05 expected <(tac exact) # the reads differ enough for that to mean something
    done
}

@test "a read's result depends on neither its neighbours nor the threads" {
    reference reads 3 2500 3 400 >many.fa
    for mode in --quiet --exact; do
        probabilities 5 $mode -t 1 --model "$MODEL" many.fa >forwards
        paste - - <many.fa | tac | tr '\t' '\n' | probabilities 5 $mode -t 3 --model "$MODEL" - | tac | cmp - forwards
        tail -n 2 many.fa | probabilities 5 $mode --model "$MODEL" - | cmp - <(tail -n 1 forwards)
    done
}

@test "a read and its reverse complement give the same result, at any length" {
    reference reads 4 20 100 2000 >long.fa
    rev long.fa | tr ACGT TGCA | awk '{ print NR % 2 ? ">r" NR : $0 }' >other.fa
    within 1e-5 <(probabilities 5 --model "$MODEL" long.fa) <(probabilities 5 --model "$MODEL" other.fa)
    run -1 within 0.01 <(probabilities 5 --one-strand --model "$MODEL" long.fa) \
        <(probabilities 5 --one-strand --model "$MODEL" other.fa)
}

@test "a long read is the mean of its windows" {
    reference reads 5 3 444 444 >long.fa
    for start in 1 148 295; do
        awk -v start=$start '{ print /^>/ ? $0 : substr($0, start, 150) }' long.fa >window$start.fa
    done
    within 1e-4 <(reference probabilities 4 window*.fa) <(probabilities 5 --exact --model "$MODEL" long.fa)
}

@test "attention weights match NumPy, with a row for each mate" {
    diadem lstmattn predict -q --exact --model "$MODEL" --attention weights.tsv "$FILES"/r[12].fa >calls.tsv
    [[ $(head -n 3 weights.tsv | cut -f 1,2 | xargs) == "read_id mate r0 1 r0 2" ]]
    within 1e-5 <(reference attention 4 "$FILES/r2.fa") <(awk '$2 == 2 { print $3 }' weights.tsv)
    within 1e-5 <(reference attention 4 "$FILES/r1.fa") <(awk '$2 == 1 { print $3 }' weights.tsv)
}

@test "the top label is called if it exceeds the threshold, which is 0.5 by default" {
    for threshold in "" 0.3 0.8; do
        diadem lstmattn predict -q --probabilities ${threshold:+--threshold $threshold} --model "$MODEL" "$FILES/r1.fa" |
            awk -F '\t' -v threshold="${threshold:-0.5}" '
                NR == 1 { split($0, names, "\t"); next }
                { top = NF; for (i = NF - 4; i < NF; i++) if ($i > $top) top = i }
                $2 != ($top > threshold ? names[top] : "unclassified") { exit 1 }
                { calls += $2 != "unclassified" }
                END { if (NR != 31 || threshold == 0.5 && (calls == 0 || calls == 30)) exit 1 }'
    done
}

@test "a mate that is too short or all N leaves the call to the other" {
    printf '>r0\nAC\n>r1\nNNNNNNNNNN\n' >useless.fa
    head -n 4 "$FILES/r2.fa" >useful.fa
    cmp <(probabilities 5 --model "$MODEL" useless.fa useful.fa) <(probabilities 5 --model "$MODEL" useful.fa)
}

@test "a model whose sizes or weights are unsound is refused" {
    while IFS='|' read -r message edit; do
        edit_model "$MODEL" bad.model "$edit"
        fails_with 1 "$message" diadem lstmattn predict --model bad.model -o calls.tsv "$FILES/r1.fa"
        nothing_written calls.tsv
    done <<'EOF'
damaged|metadata["network.k"] = "5"
damaged|metadata["network.k"] = "40"
damaged|metadata["network.window"] = "2"
damaged|metadata["network.attention_rows"] = "0"
damaged|tensors["network.embedding"][9, 1] = float("inf")
damaged|del tensors["network.backward.bias"]
damaged|tensors["network.output.bias"][1] = float("nan")
not numbers|tensors["network.dense_1.weights"][:] = tensors["network.dense_2.weights"][:] = 3e38
more classes|tensors["taxonomy"] = tensors["taxonomy"][: len(tensors["taxonomy"]) // 5].copy()
has no network|del metadata["network.k"]
EOF
}

@test "a GPU that cannot be had is an error that says why, and leaves no output" {
    mkdir bin
    cp "$(command -v diadem)" "$(command -v diadem-lstmattn)" bin
    local reference=$ROOT/examples/reads/reference.tsv
    fails_with 1 "make CUDA=1" bin/diadem lstmattn predict --device cuda --model "$MODEL" -o out "$FILES/r1.fa"
    fails_with 1 "make CUDA=1" bin/diadem reads --device cuda --model "$MODEL" -o out "$FILES/r1.fa"
    fails_with 1 "make CUDA=1" bin/diadem lstmattn train --device cuda -o out "$reference"
    echo cut short >bin/diadem-cuda.so
    fails_with 1 "cannot load the CUDA back end" bin/diadem reads --device cuda --model "$MODEL" -o out "$FILES/r1.fa"
    cp "$(ldd bin/diadem | awk '/libjansson/ { print $3 }')" bin/diadem-cuda.so
    fails_with 1 "of another version" bin/diadem reads --device cuda --model "$MODEL" -o out "$FILES/r1.fa"
    diadem train -q -o seeds.model "$reference"
    fails_with 1 "is for a network" diadem reads --device cuda --model seeds.model -o out "$FILES/r1.fa"
    fails_with 2 "one of cpu, cuda" diadem reads --device gpu --model "$MODEL" -o out "$FILES/r1.fa"
    nothing_written out
}

@test "wrong calls of predict have status 2" {
    fails_with 2 "" diadem lstmattn predict "$FILES/r1.fa"
    fails_with 2 "" diadem lstmattn predict --model "$MODEL" --threshold 2 "$FILES/r1.fa"
    fails_with 2 "" diadem lstmattn predict --model "$MODEL" --attention same -o same "$FILES/r1.fa"
}
