#!/usr/bin/env bats
load common
load workflows
load workflow_scenarios

@test "Nextflow: the examples, under the strict syntax, give the plain commands' tables; a second run does nothing" {
    NXF_SYNTAX_PARSER=v2 runs_the_examples nextflow
}

@test "Nextflow: a killed run resumes; a new cutoff or sample reruns only what it must; one pass agrees" {
    reruns_only_what_changed nextflow
}

@test "Nextflow: a network, trained or given, gives the plain commands' tables; a changed setting trains again" {
    NXF_SYNTAX_PARSER=v2 trains_a_network nextflow
}

@test "Nextflow: the GPU switch reaches the network's jobs" {
    echo "process { withLabel: process_reads { cpus = 1 } }" >side_by_side.config
    # shellcheck disable=SC2034 # workflows.bash reads it
    ENGINE_OPTIONS=(-c side_by_side.config)
    NXF_SYNTAX_PARSER=v2 uses_the_gpu nextflow none
}

@test "Nextflow: taxprofiler's sheet has its runs merged, and only short reads trimmed" {
    NXF_SYNTAX_PARSER=v2 merges_runs nextflow
}

@test "Nextflow: an input that is replaced by an older file, and another build, rerun what depends on them" {
    notices_older_inputs_and_another_build nextflow
}

@test "Nextflow: a download is trained on, from staged files alone, with its taxonomy" {
    trains_on_a_download nextflow
}

@test "Nextflow: a model's parts are built and searched as separate jobs" {
    works_in_parts nextflow
}

@test "Nextflow: graphs, pages, regions, names and cleaning give the plain commands' files" {
    NXF_SYNTAX_PARSER=v2 cleans_and_reports nextflow
}

@test "Nextflow: a bad sheet or parameter is refused before any job" {
    refuses_a_bad_sheet nextflow
}

@test "Nextflow: the test profile runs on stubs alone" {
    watch_steps
    nextflow run "$ROOT/workflows/nextflow" -ansi-log false -profile test,local -stub --trim --chunk_size 100K \
        --clean_bins --organism eukarya
    [[ ! -e $STEPS && -e results/lefse/lefse.png && -e results/multiqc/multiqc_report.html ]]
    [[ -e results/contigs/mixture.bins.tsv && -e results/reads/case1.fastp.json ]]
    [[ $(echo results/contigs/mixture.{*.gz,s*}) == *.clean.fa.gz*.removed.fa.gz*.sorted_bins ]]
}

@test "Nextflow: another pipeline includes a subworkflow, and its meta map comes through the chunks" {
    cat >main.nf <<EOF
include { CLASSIFY_CONTIGS } from '$ROOT/workflows/nextflow/subworkflows/classify_contigs'
workflow {
    CLASSIFY_CONTIGS(channel.of([[id: 'x', site: 'gut'], file('$EXAMPLES/contigs/contigs.fa.gz'), [], [], 2]), [], false)
    CLASSIFY_CONTIGS.out.calls.subscribe { meta, calls -> calls.copyTo("\${meta.values().join('_')}.tsv") }
}
EOF
    nextflow run main.nf -ansi-log false
    diadem contigs "$EXAMPLES/contigs/contigs.fa.gz" | cmp - x_gut.tsv
}

@test "Nextflow: under the strict syntax too, a resumed run notices new options" {
    export NXF_SYNTAX_PARSER=v2
    local settings=(input=study/samples.tsv model=study/reads.model chunk_size=100K skip_multiqc=true)
    small_study study
    workflow nextflow "${settings[@]}"
    workflow nextflow "${settings[@]}" cutoff=0.99 rank=genus
    CONTIG_OPTIONS='-p 0.99' RANK=genus plain study/samples.tsv study/reads.model
    same_as_plain
}
