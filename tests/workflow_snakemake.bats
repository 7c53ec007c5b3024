#!/usr/bin/env bats
# shellcheck disable=SC2034 # workflows.bash reads ENGINE_OPTIONS
load common
load workflows
load workflow_scenarios

@test "Snakemake 7: the examples give the plain commands' tables; a second run does nothing" {
    [[ $(snakemake7 --version) == 7.* ]]
    runs_the_examples snakemake7
}

@test "Snakemake 7: a killed run resumes; a new cutoff or sample reruns only what it must; one pass agrees" {
    reruns_only_what_changed snakemake7
}

@test "Snakemake 7: taxprofiler's sheet has its runs merged, and only short reads trimmed" {
    merges_runs snakemake7
}

@test "Snakemake 7: an input that is replaced by an older file, and another build, rerun what depends on them" {
    notices_older_inputs_and_another_build snakemake7
}

@test "Snakemake 7: a download is trained on with its taxonomy" {
    trains_on_a_download snakemake7
}

@test "Snakemake 7: a model's parts are built and searched as separate jobs" {
    works_in_parts snakemake7
}

@test "Snakemake 7: a network, trained or given, gives the plain commands' tables; a changed setting trains again" {
    trains_a_network snakemake7
}

@test "Snakemake 7: a network's training resumes from its checkpoint, and not from that of other settings" {
    resumes_a_training snakemake7
}

@test "Snakemake 7: the GPU switch reaches the network's jobs" {
    ENGINE_OPTIONS=(--set-threads reads_chunk=1)
    uses_the_gpu snakemake7 none
}

@test "Snakemake 7: graphs, pages, regions, names and cleaning give the plain commands' files" {
    cleans_and_reports snakemake7
}

@test "Snakemake 7: a bad sheet or setting is refused before any job" {
    refuses_a_bad_sheet snakemake7
}

@test "Snakemake 7: another workflow uses it as a module" {
    serves_as_a_module snakemake7
}

@test "Snakemake 9: the examples give the plain commands' tables; a second run does nothing" {
    [[ $(snakemake9 --version) == 9.* ]]
    runs_the_examples snakemake9
}

@test "Snakemake 9: a killed run resumes; a new cutoff or sample reruns only what it must; one pass agrees" {
    reruns_only_what_changed snakemake9
}

@test "Snakemake 9: taxprofiler's sheet has its runs merged, and only short reads trimmed" {
    merges_runs snakemake9
}

@test "Snakemake 9: an input that is replaced by an older file, and another build, rerun what depends on them" {
    notices_older_inputs_and_another_build snakemake9
}

@test "Snakemake 9: a download is trained on with its taxonomy" {
    trains_on_a_download snakemake9
}

@test "Snakemake 9: a model's parts are built and searched as separate jobs" {
    works_in_parts snakemake9
}

@test "Snakemake 9: a network, trained or given, gives the plain commands' tables; a changed setting trains again" {
    trains_a_network snakemake9
}

@test "Snakemake 9: a network's training resumes from its checkpoint, and not from that of other settings" {
    resumes_a_training snakemake9
}

@test "Snakemake 9: the GPU switch reaches the network's jobs" {
    ENGINE_OPTIONS=(--set-threads reads_chunk=1)
    uses_the_gpu snakemake9 none
}

@test "Snakemake 9: graphs, pages, regions, names and cleaning give the plain commands' files" {
    cleans_and_reports snakemake9
}

@test "Snakemake 9: a bad sheet or setting is refused before any job" {
    refuses_a_bad_sheet snakemake9
}

@test "Snakemake 9: another workflow uses it as a module" {
    serves_as_a_module snakemake9
}
