# What each engine must do: `load workflow_scenarios`, after `load workflows`.
# shellcheck disable=SC2154 # bats sets status and output

# Puts a diadem on PATH that notes each command in $STEPS, so that the evidence of what ran is not the engine's own.
# While the file $STEPS.hold exists, it stops before merging and leaves its process number in $STEPS.held.
watch_steps() {
    export STEPS=$PWD/steps
    mkdir spy
    cat >spy/diadem <<EOF
#!/bin/sh
case \$* in --version | "workflow plan"*) ;; *) echo "\$*" >>"$STEPS" ;; esac
if [ "\$1" = merge ] && [ -e "$STEPS.hold" ]; then echo \$\$ >"$STEPS.held"; exec sleep 600; fi
exec "$(command -v diadem)" "\$@"
EOF
    chmod +x spy/diadem
    PATH=$PWD/spy:$PATH
}

# watched ENGINE SETTING...: `workflow`, after which $STEPS holds only its commands.
watched() {
    : >"$STEPS"
    workflow "$@"
    cp "$STEPS" steps.last
}

# The distinct commands of the last watched run, without their options.
commands_run() {
    sed -E 's/ -.*//' steps.last | LC_ALL=C sort -u | paste -sd,
}

runs_the_examples() {
    local settings=("input=$EXAMPLES/samples.tsv" "reference=$EXAMPLES/reads/reference.tsv"
        "host=$EXAMPLES/reads/host.fa.gz" class_column=group)
    diadem train -q --host "$EXAMPLES/reads/host.fa.gz" -o reads.model "$EXAMPLES/reads/reference.tsv"
    plain "$EXAMPLES/samples.tsv" reads.model
    watch_steps
    watched "$1" "${settings[@]}"
    cmp reads.model results/model/reads.model
    same_as_plain
    diadem abundance lefse --metadata "$EXAMPLES/samples.tsv" --class group expected/cohort/reads.percent.tsv |
        cmp - results/lefse/lefse.input.tsv
    [[ $(awk -F'\t' '$1 == "Vibrio_cholerae" { print $3 }' results/lefse/lefse.res) == case ]]
    [[ $(head -c 4 results/lefse/lefse.png | tail -c 3) == PNG ]]
    grep -q '<dataset>control4</dataset>' results/cohort/reads.html
    grep -q 'name="plastid"' results/cohort/contigs.html
    python3 "$ROOT/tests/workflow_page.py" results "${1%[79]}"

    watched "$1" "${settings[@]}"
    [[ -z $(commands_run) ]]
    if [[ $1 == nextflow ]]; then
        run grep 'Submitted process' .nextflow.log
        [[ $status == 1 ]]
    else
        run workflow "$1" "${settings[@]}"
        [[ $output == *"Nothing to be done"* ]]
    fi
}

# killed ENGINE SETTING...: starts a run, and kills the engine and its jobs without warning when it comes to `merge`.
killed() {
    touch "$STEPS.hold"
    set -m
    workflow "$@" 3>&- &
    local group=$!
    set +m
    until [[ -s $STEPS.held ]]; do
        kill -0 $group
        sleep 0.2
    done
    kill -KILL -- -$group
    kill -KILL "$(<"$STEPS.held")" 2>/dev/null || true
    wait $group || true
    rm "$STEPS.hold"
    [[ $1 == nextflow ]] || workflow "$@" --unlock
}

# One study through its life, in chunks and trimmed, under paths that a shell would act on.
reruns_only_what_changed() {
    local study='my study (é) & co; 1' out='out, 1'
    local settings=("input=$study/samples.tsv" "model=$study/reads.model" "outdir=$out" skip_multiqc=true trim=true)
    local chunked=("${settings[@]}" chunk_size=100K)
    small_study "$study"
    export TRIM=yes
    watch_steps

    killed "$1" "${chunked[@]}"
    [[ ! -e $out/contigs/s1.calls.tsv ]]
    grep -q '^workflow gather' "$STEPS"
    watched "$1" "${chunked[@]}"
    [[ $(commands_run) == *merge* && $(commands_run) != *kmerize* ]]
    plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"

    cp expected/contigs/s1.calls.tsv first.calls.tsv
    watched "$1" "${chunked[@]}" cutoff=0.99
    [[ $(commands_run) == "abundance profile,abundance table,merge,split,workflow multiqc" ]]
    run grep -e --candidates -e reads steps.last
    [[ $status == 1 ]]
    CONTIG_OPTIONS='-p 0.99' plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"
    run cmp first.calls.tsv expected/contigs/s1.calls.tsv
    [[ $status == 1 ]]

    # The new sample sorts first. It has a folder of bins, and single reads that make two chunks.
    mkdir "$study/my bins"
    cp "$EXAMPLES/reads/genomes/Vibrio_cholerae.fa.gz" "$study/my bins/bin (1).fa.gz"
    cp "$EXAMPLES/reads/genomes/Vibrio_cholerae.fa.gz" "$study/-a b.fa.gz"
    cat "$EXAMPLES"/reads/samples/control?_R1.fq.gz >"$study/a & b.fq.gz"
    printf '007\t./-a b.fa.gz\tmy bins\ta & b.fq.gz\t\n' >>"$study/samples.tsv"
    watched "$1" "${chunked[@]}" cutoff=0.99
    [[ $(grep -c '^kmerize' steps.last) == 2 && $(grep -c '^reads' steps.last) == 2 ]]
    [[ $(grep s1 steps.last | grep -v '^workflow explained' | sed 's/ -.*//' | uniq) == "abundance table" ]]
    CONTIG_OPTIONS='-p 0.99' plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"

    watched "$1" "${settings[@]}" one_pass=true cutoff=0.5,0.9 prior=equal min_length=5000 threshold=0.9 rank=genus \
        presence_test=false "contig_model=$ROOT/models/contigs"
    [[ $(commands_run) == *contigs* && $(commands_run) != *merge* ]]
    CONTIG_OPTIONS='-p 0.5,0.9 --prior equal -m 5000' READ_OPTIONS='--threshold 0.9' RANK=genus \
        PROFILE_OPTIONS=--no-presence-test plain "$study/samples.tsv" "$study/reads.model"
    same_as_plain "$out"
}

# Seeds, then a network in their place, then a longer training, then that network ready-made.
trains_a_network() {
    local study='my study (é) & co; 1'
    local settings=("input=$study/samples.tsv" one_pass=true) reference=$study/reference.tsv
    local network=("${settings[@]}" "reference=$reference" read_method=lstmattn network_preset=compact)
    small_study "$study"
    cp -r "$EXAMPLES"/reads/{reference.tsv,genomes,host.fa.gz} "$study"
    printf 'host.fa.gz\thost\n' >>"$reference"
    diadem lstmattn train -q --steps 8 -o short.model "$reference"
    diadem lstmattn train -q --steps 10 -o network.model "$reference"
    watch_steps

    run workflow "$1" "${network[@]}" "host=$study/host.fa.gz"
    [[ $status != 0 && $output == *"with the label host"* && ! -e $STEPS && ! -e results ]]

    watched "$1" "${settings[@]}" "reference=$reference" skip_multiqc=true
    [[ $(commands_run) == *,train,* && $(commands_run) != *lstmattn* ]]
    watched "$1" "${network[@]}" network_steps=8 skip_multiqc=true
    [[ $(commands_run | sed 's/workflow explained,//') == "abundance profile,abundance table,lstmattn train,reads,workflow multiqc" ]]
    grep -q '^lstmattn train .*--preset compact' steps.last
    cmp short.model results/model/reads.model

    watched "$1" "${network[@]}" network_steps=10
    cmp network.model results/model/reads.model
    plain "$study/samples.tsv" network.model
    same_as_plain
    grep -q '^Vibrio cholerae' results/cohort/reads.counts.tsv
    grep -q '^host' results/cohort/reads.counts.tsv
    python3 "$ROOT/tests/workflow_page.py" results "${1%[79]}"

    watched "$1" "${settings[@]}" model=network.model chunk_size=40K threshold=0.8 skip_multiqc=true
    [[ $(commands_run) == *"workflow gather"* && $(commands_run) != *train* ]]
    READ_OPTIONS='--threshold 0.8' plain "$study/samples.tsv" network.model
    same_as_plain
}

# Three parts are built and searched apart, for a sample that is scattered and for one that is not.
works_in_parts() {
    local study='my study (é) & co; 1' reference=$EXAMPLES/reads/reference.tsv host=$EXAMPLES/reads/host.fa.gz
    local settings=("input=$study/samples.tsv" one_pass=true skip_multiqc=true chunk_size=40K)
    local training=("reference=$reference" "host=$host" part_size=110K)
    small_study "$study"
    gzip -dc "$study/case1_R1.fq.gz" | sed -n 1,200p >"$study/few.fq"
    printf 's2\t\t\tfew.fq\t\n' >>"$study/samples.tsv"
    diadem train -q --host "$host" --part-size 110K -o parts.model "$reference"
    watch_steps

    watched "$1" "${settings[@]}" "${training[@]}"
    [[ $(grep -c '^seeds build' steps.last) == 3 && $(grep -c '^seeds match' steps.last) == 9 ]]
    cmp parts.model results/model/reads.model
    plain "$study/samples.tsv" parts.model
    same_as_plain

    watched "$1" "${settings[@]}" "${training[@]}" threshold=0.9
    [[ $(commands_run) == *"seeds call"* && ! $(commands_run) =~ build|join|match ]]
    READ_OPTIONS='--threshold 0.9' plain "$study/samples.tsv" parts.model
    same_as_plain

    watched "$1" "${settings[@]}" model=parts.model threshold=0.9 outdir=given
    [[ $(grep -c '^seeds match' steps.last) == 9 ]]
    same_as_plain given
}

# The first training fails once it has written a checkpoint, since its model has no place to go.
resumes_a_training() {
    local reference=$EXAMPLES/reads/reference.tsv
    local settings=(input=study/samples.tsv "reference=$reference" read_method=lstmattn one_pass=true skip_multiqc=true)
    small_study study
    mkdir failing
    cat >failing/diadem <<EOF
#!/bin/sh
[ "\$1" != lstmattn ] || set -- "\$@" --checkpoint-seconds 0 -o /dev/full
exec "$(command -v diadem)" "\$@"
EOF
    chmod +x failing/diadem
    local steps
    for steps in 1 8; do
        PATH=$PWD/failing:$PATH run ! workflow "$1" "${settings[@]}" network_steps=$steps
        grep -q 'No space left' results/logs/train.log
    done
    workflow "$1" "${settings[@]}" network_steps=8
    grep -q 'resuming training after step 8' results/logs/train.log
    diadem lstmattn train -q --steps 8 -o - "$reference" | cmp - results/model/reads.model
    [[ ! -e results/work/checkpoints ]]
}

# shellcheck disable=SC2016 # the name must stay text
refuses_a_bad_sheet() {
    printf 'sample,contigs\ngood,%s\n"it'\''s $(touch ran)",%s\n' "$EXAMPLES"/contigs/contigs.fa.gz{,} >samples.csv
    watch_steps
    run workflow "$1" input=samples.csv
    [[ $status != 0 && $output == *"line 3: rename the sample \"it's \$(touch ran)\""* ]]
    [[ ! -e $STEPS && ! -e results && ! -e ran ]]
    run workflow "$1" input=samples.csv cutof=0.9
    [[ $status != 0 && $output == *cutof* && $output != *"line 3"* ]]
}

serves_as_a_module() {
    small_study study
    CONTIG_OPTIONS='-m 5000' plain study/samples.tsv study/reads.model
    cat >Snakefile <<EOF
rule report:
    input: "d/cohort/reads.percent.tsv", "d/cohort/contigs.percent.tsv", "d/contigs/s1.classes"
    output: "mine.txt"
    shell: "head -n 1 {input[0]} > {output}"

module diadem:
    snakefile: "$ROOT/workflows/snakemake/workflow/Snakefile"
    config: {"input": "study/samples.tsv", "model": "study/reads.model", "outdir": "d", "min_length": 5000, "chunk_size": "40K"}

use rule * from diadem as diadem_*
EOF
    "$1" --cores 2 --scheduler greedy mine.txt
    [[ $(<mine.txt) == $'taxon\ts1' ]]
    same_as_plain d
}
