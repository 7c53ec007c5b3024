// Reads to calls and profiles.

include { DIADEM_GATHER } from '../modules/diadem/gather/main'
include { DIADEM_PROFILE as DIADEM_PROFILE_READS } from '../modules/diadem/profile/main'
include { DIADEM_READS ; DIADEM_READS as DIADEM_READS_GPU } from '../modules/diadem/reads/main'
include { DIADEM_SCATTER } from '../modules/diadem/scatter/main'
include { DIADEM_SEEDS_CALL } from '../modules/diadem/seeds_call/main'
include { DIADEM_SEEDS_MATCH } from '../modules/diadem/seeds_match/main'
include { FASTP } from '../modules/fastp/main'
include { allParts ; eachChunk ; eachPart ; eachSample ; inOnePart ; onCpu ; onGpu ; toGather ; toScatter } from './chunks'

workflow CLASSIFY_READS {
    take:
    samples // channel: [meta, one or two files, number of chunks]; with meta.model_parts, each of the model's gets a job
    model // a read model, or a value channel of one
    trim // boolean

    main:
    FASTP(samples.filter { _sample -> trim }.map { meta, reads, _chunks -> [meta, reads] })
    ready = trim ? FASTP.out.reads.join(samples.map { meta, _reads, chunks -> [meta, chunks] }) : samples
    DIADEM_SCATTER(toScatter(ready), true)
    chunks = eachChunk(ready, DIADEM_SCATTER.out.chunks)
    DIADEM_READS(onCpu(inOnePart(chunks)), model)
    DIADEM_READS_GPU(onGpu(inOnePart(chunks)), model)
    DIADEM_SEEDS_MATCH(eachPart(chunks), model)
    DIADEM_SEEDS_CALL(allParts(DIADEM_SEEDS_MATCH.out.evidence), model)
    tables = DIADEM_READS.out.calls.mix(DIADEM_READS_GPU.out.calls, DIADEM_SEEDS_CALL.out.calls)
    DIADEM_GATHER(toGather(tables), 'calls.tsv.gz')
    calls = eachSample(tables, DIADEM_GATHER.out.table)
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
