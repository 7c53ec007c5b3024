// Reads to calls and profiles. Beside its `id`, a run's meta map may have:
//   sample                the id of the sample into which it is merged; without it, the run is a sample
//   in_pieces: true       its files follow each other, and are not mates
//   skip_trimming: true   as for long reads
//   model_parts           the number of the model's parts, so that each gets a job

include { DIADEM_GATHER ; DIADEM_GATHER as DIADEM_GATHER_RUNS } from '../modules/diadem/gather/main'
include { DIADEM_PROFILE as DIADEM_PROFILE_READS } from '../modules/diadem/profile/main'
include { DIADEM_READS ; DIADEM_READS as DIADEM_READS_GPU } from '../modules/diadem/reads/main'
include { DIADEM_SCATTER } from '../modules/diadem/scatter/main'
include { DIADEM_SEEDS_CALL } from '../modules/diadem/seeds_call/main'
include { DIADEM_SEEDS_MATCH } from '../modules/diadem/seeds_match/main'
include { FASTP } from '../modules/fastp/main'
include { allParts ; eachChunk ; eachPart ; eachSample ; inOnePart ; onCpu ; onGpu ; toGather ; toMerge ; toScatter } from './chunks'

workflow CLASSIFY_READS {
    take:
    runs // channel: [meta, files, number of chunks]
    model // a read model, or a value channel of one
    trim // boolean

    main:
    to_trim = runs.filter { meta, _reads, _chunks -> trim && !meta.skip_trimming }
    FASTP(to_trim.map { meta, reads, _chunks -> [meta, reads] })
    ready = FASTP.out.reads
        .join(to_trim.map { meta, _reads, count -> [meta, count] })
        .mix(runs.filter { meta, _reads, _chunks -> !trim || meta.skip_trimming })
    DIADEM_SCATTER(toScatter(ready), true)
    chunks = eachChunk(ready, DIADEM_SCATTER.out.chunks)
    DIADEM_READS(onCpu(inOnePart(chunks)), model)
    DIADEM_READS_GPU(onGpu(inOnePart(chunks)), model)
    DIADEM_SEEDS_MATCH(eachPart(chunks), model)
    DIADEM_SEEDS_CALL(allParts(DIADEM_SEEDS_MATCH.out.evidence), model)
    tables = DIADEM_READS.out.calls.mix(DIADEM_READS_GPU.out.calls, DIADEM_SEEDS_CALL.out.calls)
    DIADEM_GATHER(toGather(tables), 'calls.tsv.gz', false)
    run_calls = eachSample(tables, DIADEM_GATHER.out.table)
    DIADEM_GATHER_RUNS(toMerge(runs, run_calls), 'calls.tsv.gz', true)
    calls = run_calls.filter { meta, _table -> !meta.sample }.mix(DIADEM_GATHER_RUNS.out.table)
    DIADEM_PROFILE_READS(calls, model)

    profile = DIADEM_PROFILE_READS.out.profile
    kraken = DIADEM_PROFILE_READS.out.kraken
    krona = DIADEM_PROFILE_READS.out.krona
    fastp = FASTP.out.json
    versions = DIADEM_PROFILE_READS.out.versions.mix(FASTP.out.versions)

    emit:
    calls
    profile
    kraken
    krona
    fastp
    versions
}
