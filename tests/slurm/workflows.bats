#!/usr/bin/env bats
# Each engine's Slurm profile on a real Slurm: `make test-slurm`.
# shellcheck disable=SC2034 # workflows.bash reads ENGINE_OPTIONS
load ../common
load ../workflows

runs_on_slurm() {
    small_study study
    diadem train -q --part-size 150K -o study/reads.model "$EXAMPLES/reads/reference.tsv"
    plain study/samples.tsv study/reads.model
    : >"$SLURM_JOB_LOG"
    workflow "$1" input=study/samples.tsv "reference=$EXAMPLES/reads/reference.tsv" chunk_size=100K part_size=150K
    same_as_plain
    [[ -s results/multiqc/multiqc_report.html ]]
    # Contigs take 15 jobs in two chunks, a model of two parts 3, reads 4, and the cohort 5, or 6 in Snakemake.
    local jobs=28
    [[ $1 != nextflow ]] || jobs=27
    [[ $(grep -c JobState=COMPLETED "$SLURM_JOB_LOG") == "$jobs" && $(wc -l <"$SLURM_JOB_LOG") == "$jobs" ]]
    mkdir gpu
    cd gpu || return
    uses_the_gpu "$1" 0
    retries_for_memory "$1"
}

# In a job that has the first attempt's memory, the real diadem classifies contigs under a cap that is too low.
retries_for_memory() {
    mkdir -p ../memory/capped
    cd ../memory || return
    cat >capped/diadem <<EOF
#!/bin/sh
[ "\$1" = contigs ] || exec "$(command -v diadem)" "\$@"
[ "\$SLURM_MEM_PER_NODE" -gt 5000 ] || cap='prlimit --as=$((150 << 20))'
\$cap "$(command -v diadem)" "\$@" --exact -t 1
status=\$?
echo "\$((SLURM_MEM_PER_NODE / 1000))G:\$status" >>"$PWD/attempts"
exit \$status
EOF
    chmod +x capped/diadem
    PATH=$PWD/capped:$PATH
    printf 'sample,contigs\na,%s\n' "$EXAMPLES/contigs/contigs.fa.gz" >samples.csv
    workflow "$1" input=samples.csv one_pass=true skip_multiqc=true
    [[ $(xargs <attempts) == '4G:1 8G:0' ]]
}

@test "Nextflow on Slurm" {
    ENGINE_OPTIONS=(-profile slurm)
    runs_on_slurm nextflow
    rm -r attempts work
    NXF_SYNTAX_PARSER=v2 workflow nextflow input=samples.csv one_pass=true skip_multiqc=true
    [[ $(xargs <attempts) == '4G:1 8G:0' ]]

    printf '>protein\nMEEPQL\n' >bad.fa
    printf 'sample,contigs\na,bad.fa\n' >samples.csv
    rm attempts
    run ! workflow nextflow input=samples.csv one_pass=true skip_multiqc=true
    [[ $(xargs <attempts) == '4G:1' ]]
}

@test "Snakemake 7 on Slurm" {
    ENGINE_OPTIONS=(--profile "$ROOT/workflows/snakemake/profiles/slurm")
    CI=true runs_on_slurm snakemake7 # with CI set, it asks after its jobs every second and not every ten
}

@test "Snakemake 9 on Slurm" {
    ENGINE_OPTIONS=(--profile "$ROOT/workflows/snakemake/profiles/slurm" --seconds-between-status-checks 1)
    runs_on_slurm snakemake9
}

@test "the status script tells a failed job from a finished one" {
    local job code expected=(success failed)
    for code in 0 1; do
        job=$(sbatch --parsable --wait --wrap "exit $code" || true)
        [[ $("$ROOT/workflows/snakemake/profiles/slurm/job_status.sh" "$job") == "${expected[code]}" ]]
    done
}
