# What the tests of the workflows, of an install and of Slurm share: `load workflows`.
# shellcheck disable=SC2154 # bats sets status and output

# The test folders' names are not ASCII, and Java reads paths in the locale's encoding.
export LC_ALL=C.UTF-8

PATH=$PATH:$DIADEM_DEPS/nextflow/bin
SHARE=$ROOT # the folder that holds workflows/ and examples/
EXAMPLES=$ROOT/examples
ENGINE_OPTIONS=()

# workflow ENGINE NAME=VALUE...: runs or resumes a workflow in this folder.
workflow() {
    local engine=$1 setting words=()
    shift
    if [[ $engine == nextflow ]]; then
        for setting; do words+=("--${setting%%=*}" "${setting#*=}"); done
        nextflow run "$SHARE/workflows/nextflow" -ansi-log false -resume "${ENGINE_OPTIONS[@]}" "${words[@]}"
    else
        "$engine" -s "$SHARE/workflows/snakemake/workflow/Snakefile" "${ENGINE_OPTIONS[@]}" --cores 2 \
            --scheduler greedy --rerun-incomplete --config "$@"
    fi
}

snakemake7() {
    XDG_CACHE_HOME=$BATS_TEST_TMPDIR /usr/bin/snakemake "$@"
}

snakemake9() {
    XDG_CACHE_HOME=$BATS_TEST_TMPDIR "$DIADEM_DEPS/snakemake9/bin/snakemake" "$@"
}

# plain SHEET MODEL: writes to expected/ what the plain commands make of a sheet with the columns of the examples'.
# CONTIG_OPTIONS, READ_OPTIONS, PROFILE_OPTIONS, RANK and TRIM stand for a run's settings.
# shellcheck disable=SC2086 # the options are words
plain() (
    local out=$PWD/expected model sample contigs bins first second files
    model=$(realpath "$2")
    rm -rf "$out"
    mkdir -p "$out"/{contigs,reads,cohort}
    cd "$(dirname "$1")" || exit
    while IFS='|' read -r sample contigs bins first second _; do
        if [[ $contigs ]]; then
            local to=$out/contigs/$sample
            diadem contigs -q $CONTIG_OPTIONS ${bins:+--bins "$bins" --bin-calls "$to.bins.tsv"} \
                --split "$to.classes" --gzip -o "$to.calls.tsv" "$contigs"
            diadem abundance profile --sample "$sample" --krona "$to.krona" -o "$to.profile.tsv" "$to.calls.tsv"
        fi
        [[ $first ]] || continue
        files=("$first" ${second:+"$second"})
        if [[ $TRIM ]]; then
            files=("$out.1.fq" ${second:+"$out.2.fq"})
            fastp -w 1 --dont_eval_duplication -i "$first" -o "$out.1.fq" ${second:+-I "$second" -O "$out.2.fq"} \
                -j /dev/null -h /dev/null 2>/dev/null
        fi
        local to=$out/reads/$sample
        diadem reads -q --model "$model" $READ_OPTIONS -o "$to.calls.tsv.gz" "${files[@]}"
        diadem abundance profile --model "$model" $PROFILE_OPTIONS --sample "$sample" --kraken "$to.kreport" --krona "$to.krona" \
            -o "$to.profile.tsv" "$to.calls.tsv.gz"
    done < <(tail -n +2 "$(basename "$1")" | tr '\t' '|')
    cd "$out" || exit
    LC_ALL=C
    diadem abundance table -o cohort/contigs.percent.tsv contigs/*.profile.tsv
    diadem abundance table --value bases -o cohort/contigs.counts.tsv contigs/*.profile.tsv
    diadem abundance table ${RANK:+--rank $RANK} -o cohort/reads.percent.tsv reads/*.profile.tsv
    diadem abundance table ${RANK:+--rank $RANK} --value reads -o cohort/reads.counts.tsv reads/*.profile.tsv
)

# same_as_plain [OUTDIR]: every table and FASTA file has the plain commands' bytes, and there is no other.
same_as_plain() {
    local folder
    for folder in contigs reads cohort; do
        diff -r -x '*.html' -x '*.fastp.json' -x .snakemake_timestamp "expected/$folder" "${1:-results}/$folder" || return
    done
}

# small_study FOLDER: FOLDER/samples.tsv with contigs and paired reads in one sample, and FOLDER/reads.model.
small_study() {
    mkdir -p "$1"
    cp "$EXAMPLES"/{contigs/contigs.fa.gz,bins.tsv,reads/samples/case1_R?.fq.gz} "$1"
    printf 'sample\tcontigs\tbins\tfastq_1\tfastq_2\ns1\tcontigs.fa.gz\tbins.tsv\tcase1_R1.fq.gz\tcase1_R2.fq.gz\n' \
        >"$1/samples.tsv"
    diadem train -q -o "$1/reads.model" "$EXAMPLES/reads/reference.tsv"
}

# installed_works PREFIX: with only that install's diadem on PATH, the command and both workflows give the results
# that this checkout's programs do.
installed_works() {
    small_study study
    plain study/samples.tsv study/reads.model
    local engine
    SHARE=$1/share/diadem
    PATH=$1/bin:${PATH#*:}
    [[ $(command -v diadem) == "$1/bin/diadem" ]]
    diadem contigs "$SHARE/examples/contigs/contigs.fa.gz" | cmp - expected/contigs/s1.calls.tsv
    for engine in nextflow snakemake7; do
        workflow $engine input=study/samples.tsv model=study/reads.model outdir=$engine.out skip_multiqc=true
        same_as_plain $engine.out
    done
}

# stand_in_for_gpu: from here on, a step that is given --device cuda runs on the CPU. It adds a line to gpu.log: its
# command, the GPUs that a scheduler gave it, and "crowded" if another such step was running.
stand_in_for_gpu() {
    export GPU_LOG=$PWD/gpu.log
    DIADEM_ON_CPU=$(command -v diadem)
    export DIADEM_ON_CPU
    mkdir gpu.bin
    cat >gpu.bin/diadem <<'EOF'
#!/usr/bin/env bash
[[ $1 != workflow && " $* " == *" --device cuda "* ]] || exec "$DIADEM_ON_CPU" "$@"
exec 9>"$GPU_LOG.lock"
flock --nonblock 9 || crowded=' crowded'
echo "$1 ${SLURM_JOB_GPUS:-none}$crowded" >>"$GPU_LOG"
sleep 0.3
exec "$DIADEM_ON_CPU" "${@/#cuda/cpu}"
EOF
    chmod +x gpu.bin/diadem
    PATH=$PWD/gpu.bin:$PATH
}

# uses_the_gpu ENGINE GPU: training, and each of two chunks of reads, get that GPU, one at a time.
uses_the_gpu() {
    local reference=$EXAMPLES/reads/reference.tsv
    small_study study
    diadem lstmattn train -q --steps 8 -o network.model "$reference"
    plain study/samples.tsv network.model
    stand_in_for_gpu
    workflow "$1" input=study/samples.tsv "reference=$reference" read_method=lstmattn network_steps=8 device=cuda \
        chunk_size=40K one_pass=true skip_multiqc=true
    cmp network.model results/model/reads.model
    same_as_plain
    [[ $(xargs <gpu.log) == "lstmattn $2 reads $2 reads $2" ]]
}

# nanopore_reads GENOME COUNT: FASTQ of an example genome's first stretches of 2 kb, with qualities that fastp rejects.
nanopore_reads() {
    gzip -dc "$EXAMPLES/reads/genomes/$1.fa.gz" | grep -v '>' | tr -d '\n' | fold -w 2000 |
        awk -v name="$1" -v count="$2" 'NR <= count { print "@long_" name "_" NR "\n" $0 "\n+"; gsub(/./, "+"); print }'
}
