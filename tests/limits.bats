#!/usr/bin/env bats
# Too little memory, and input past the limits of docs/formats.md. Sanitizers can run neither under a cap nor with another malloc.
# shellcheck disable=SC2030,SC2031,SC2154 # for_each and attempt set variables within each test
load common
load every_tool

RELEASED=$ROOT/tests/data/released

# capped MB COMMAND...: with that much address space, and so little CPU time that only a quick answer passes.
capped() {
    prlimit --as=$(($1 << 20)) --cpu=3 --core=0 "${@:2}"
}

endless() {
    tr '\0' "$1" </dev/zero
}

# failed_or_finished: the run either gave what is in ./expected, or failed with a message and harmed nothing.
failed_or_finished() {
    if [[ $status -eq 0 ]]; then
        cmp "$result" expected
    else
        [[ $status -eq 1 || $status -eq 134 || $status -eq 127 ]] && [[ -n $output ]] && unharmed
    fi
}

# starves LIBRARY: fails single allocations, spread over the whole run. ALLOCATIONS=N tries N of them.
starves() {
    attempt env LD_PRELOAD="$1" STARVE_AT=0
    [[ $status -eq 0 ]] && cp "$result" expected || return
    local count=${output##*$'\n'} tries=${ALLOCATIONS:-5} refused=0
    for ((at = 1; at <= count; at += count / tries + 1)); do
        old_result
        attempt env LD_PRELOAD="$1" STARVE_AT=$at
        failed_or_finished || { output+=" (allocation $at of $count)" && return 1; }
        refused=$((refused + (status != 0)))
    done
    [[ $refused -gt 0 ]]
}

@test "a failed allocation gives a message, keeps the earlier result and leaves nothing" {
    ulimit -c 0
    for_each "$TOOLS" starves "$(preload starve)"
}

runs_under_caps() {
    attempt
    cp "$result" expected
    for megabytes in ${CAPS:-100 200 700}; do
        old_result
        attempt prlimit --as=$((megabytes << 20)) --cpu=5 --core=0
        failed_or_finished || { output+=" (in $megabytes MB)" && return 1; }
    done
    [[ $status -eq 0 ]]
}

@test "under ulimit -v a tool finishes or fails with a message, and never hangs" {
    for_each "$TOOLS" runs_under_caps
}

@test "where memory is short, a model's parts are taken in turn without being asked" {
    local reads=(diadem reads -t 1 --model "$RELEASED/reads.3.model" "$RELEASED/reads.fa") turned=0
    "${reads[@]}" >expected.tsv 2>note
    run ! grep -q turns note
    for megabytes in 100 130 160 190 220; do
        capped $megabytes "${reads[@]}" >calls.tsv 2>note || continue
        cmp calls.tsv expected.tsv
        turned=$((turned + $(grep -c 'in 2 turns' note || true)))
    done
    ((turned > 0))
}

# least_cap FASTA: the MB in which one thread makes ./expected with float products. It depends on OpenBLAS's build.
least_cap() {
    local megabytes
    for megabytes in {220..420..20}; do
        capped "$megabytes" diadem contigs -q --exact -t 1 "$1" >expected && echo "$megabytes" && return
    done
    return 1
}

@test "a program starts without room for OpenBLAS, and float products then fail at once" {
    capped 100 diadem --version
    fails_with 1 "out of memory" capped 150 diadem contigs --exact -t 1 "$EXAMPLE"
    fails_with 1 "out of memory" capped 200 diadem contigs --exact -t 1 "$EXAMPLE"
}

@test "threads take turns at float products if there is room for only one" {
    for _ in {1..40}; do cat "$EXAMPLE"; done >many.fa.gz
    least=$(least_cap many.fa.gz)
    MALLOC_ARENA_MAX=1 capped $((least + 100)) diadem contigs --exact -t 4 many.fa.gz | cmp - expected
}

@test "float products need no more on a machine with many CPUs, whatever the environment asks of OpenBLAS" {
    least=$(least_cap "$EXAMPLE")
    capped $((least + 20)) env LD_PRELOAD="$(preload many_cpus)" OPENBLAS_NUM_THREADS=64 OMP_NUM_THREADS=64 \
        diadem contigs --exact -t 1 "$EXAMPLE" | cmp - expected
}

# Unlike the address space, this limit is not looked at beforehand, so OpenBLAS does start retrying.
@test "a run ends when OpenBLAS cannot get its buffer, and leaves nothing" {
    fails_with 1 "out of memory" prlimit --data=$((100 << 20)) --cpu=3 --core=0 \
        diadem contigs --exact -t 2 -o calls.tsv "$EXAMPLE"
    nothing_written calls.tsv
}

# sweeps_caps LIBRARY: on eight threads, from too little to plenty. CAP_STEP=N tries every Nth MB.
sweeps_caps() {
    attempt
    cp "$result" expected
    for megabytes in $(seq 100 "${CAP_STEP:-61}" 1200) 4000; do
        old_result
        status=0
        output=$(timeout 120 prlimit --as=$((megabytes << 20)) --cpu=10 --core=0 \
            env LD_PRELOAD="$1" diadem "${words[@]}" -t 8 -q 2>&1) || status=$?
        failed_or_finished || { output+=" (in $megabytes MB)" && return 1; }
    done
    [[ $status -eq 0 ]]
}

@test "threads that share float products finish or fail at every cap, and never hang" {
    gzip -dc "$EXAMPLE" >contigs.whole.fa
    for_each "$(grep -E ' (mlp|lstmattn) train ' <<<"$TOOLS")
out/r contigs --exact -o out/r contigs.whole.fa" sweeps_caps "$(preload many_cpus)"
}

@test "a network's memory does not grow with the number of reads" {
    for count in 400000 1600000; do
        awk -v count=$count 'BEGIN { for (i = 0; i < count; i++) printf ">r%d\nACGTTGCA\n", i }' |
            /usr/bin/time -f %M -o kilobytes.$count \
                diadem lstmattn predict -q -t 2 --model "$BATS_FILE_TMPDIR/inputs/network.model" - >/dev/null
    done
    (($(<kilobytes.1600000) < $(<kilobytes.400000) + 4000))
}

@test "a header may have 1 MB; a longer one, and a line without end, are refused" {
    { printf '>' && head -c 1048576 <(endless x) && printf '\nACGT\n'; } >longest.fa
    [[ $(capped 300 diadem contigs -t 1 longest.fa | wc -c) -gt 1048576 ]]
    fails_with 1 "the header is longer than 1 MB" capped 300 diadem contigs -t 1 <(sed '1s/>/>x/' longest.fa)
    fails_with 1 "a line is longer than 64 MB" capped 300 diadem contigs -t 1 <(printf '>' && endless x)
    fails_with 1 "a line is longer than 64 MB" capped 300 diadem reads -t 1 --model "$RELEASED/reads.model" \
        <(printf '@read\n' && endless A)
}

@test "a sequence that outgrows the memory is an error, and leaves nothing" {
    fails_with 1 "out of memory" capped 300 diadem contigs -t 1 -o calls.tsv <(printf '>endless\n' && endless A)
    nothing_written calls.tsv
}

@test "a table is refused before its lines, its cells or an open quote fill the memory" {
    long_lines() {
        while head -c 10000000 <(endless x) && echo; do :; done
    }
    fails_with 1 "a line is longer than 64 MB" capped 300 diadem abundance profile <(endless x)
    fails_with 1 "has no column" capped 300 diadem abundance profile <(long_lines)
    fails_with 1 "2000000 cells or more" capped 300 diadem abundance lefse --metadata /dev/null --class group \
        <(printf 'taxon\ta\tb\nx' && head -c 60000000 <(endless '\t'))
    fails_with 1 "a quote is never closed" capped 300 diadem evaluate contigs /dev/null --truth \
        <(printf 'sequence_id,class\n"a' && long_lines)
}

@test "a model's header over 100 MB, and a stream's block without its bytes, are refused unread" {
    printf '\x01\xe1\xf5\x05\0\0\0\0{' >large.model
    truncate -s 101M large.model
    fails_with 1 "its header is longer than 100 MB" capped 300 diadem reads --model large.model /dev/null
    fails_with 1 "cut short" capped 100 diadem tfidf fit <(head -c 28 "$RELEASED/weighted.stream" && printf '\xff%.0s' {1..99})
}

@test "a model that states too many labels or classes is refused" {
    edit_model "$RELEASED/network.model" labels.model 'metadata["network.classes"] = "1000001"'
    fails_with 1 "the number of labels is out of range" capped 300 diadem reads --model labels.model /dev/null
    edit_model "$RELEASED/contigs/stage1.k4.safetensors" classes.model \
        'import numpy; tensors["classes"] = numpy.frombuffer(b"".join(map(b"c%d\n".__mod__, range(257))), "u1")'
    fails_with 1 "it has 257 classes" capped 300 diadem kmerize --model classes.model /dev/null
}
