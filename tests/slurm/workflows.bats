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
}

@test "Nextflow on Slurm" {
    ENGINE_OPTIONS=(-profile slurm)
    runs_on_slurm nextflow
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
