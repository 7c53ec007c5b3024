// Contigs to calls, bin calls, a FASTA file for each class, and a summary.

include { DIADEM_CANDIDATES } from '../modules/diadem/candidates/main'
include { DIADEM_CONTIGS } from '../modules/diadem/contigs/main'
include { DIADEM_GATHER } from '../modules/diadem/gather/main'
include { DIADEM_MERGE } from '../modules/diadem/merge/main'
include { DIADEM_PROFILE as DIADEM_PROFILE_CONTIGS } from '../modules/diadem/profile/main'
include { DIADEM_SCATTER } from '../modules/diadem/scatter/main'
include { DIADEM_SPLIT } from '../modules/diadem/split/main'
include { eachChunk ; eachSample ; toGather ; toScatter } from './chunks'
include { CONTIG_STAGE as STAGE1 ; CONTIG_STAGE as STAGE2 } from './contig_stage'

// Regions and names need the bases beside the networks, which only `diadem contigs` has.
def inOnePass(sample, one_pass) {
    return one_pass || sample[0].regions || sample[5]
}

workflow CLASSIFY_CONTIGS {
    take:
    samples // channel: [meta, fasta, bin table or [], bins' FASTA files or [], number of chunks], and perhaps a read model
    model // list: a contig model's files, or [] for the built-in one
    one_pass // boolean: one job for each sample in place of the chain

    main:
    chained = samples.filter { sample -> !inOnePass(sample, one_pass) }
    contigs = chained.map { sample -> sample.take(2) }
    context = chained.map { sample -> [sample[0], sample[2], sample[3], sample[0].graph ? sample[1] : []] }

    // Few contigs reach stage 2, so only stage 1 is scattered.
    sized = chained.map { sample -> [sample[0], sample[1], sample[4]] }
    DIADEM_SCATTER(toScatter(sized), false)
    STAGE1(eachChunk(sized, DIADEM_SCATTER.out.chunks), 1, model)
    DIADEM_GATHER(toGather(STAGE1.out.probabilities), 'probabilities.tsv', false)
    stage1 = eachSample(STAGE1.out.probabilities, DIADEM_GATHER.out.table)

    DIADEM_CANDIDATES(contigs.join(stage1))
    STAGE2(DIADEM_CANDIDATES.out.fasta, 2, model)
    DIADEM_MERGE(stage1.join(STAGE2.out.probabilities).join(context))
    DIADEM_SPLIT(contigs.join(DIADEM_MERGE.out.calls))

    whole = samples.filter { sample -> inOnePass(sample, one_pass) }
    DIADEM_CONTIGS(whole.map { sample -> sample.take(4) + [sample[5] ?: []] }, model)

    calls = DIADEM_MERGE.out.calls.mix(DIADEM_CONTIGS.out.calls)
    DIADEM_PROFILE_CONTIGS(calls, [])

    bins = DIADEM_MERGE.out.bins.mix(DIADEM_CONTIGS.out.bins)
    regions = DIADEM_CONTIGS.out.regions
    bandage = DIADEM_MERGE.out.bandage.mix(DIADEM_CONTIGS.out.bandage)
    classes = DIADEM_SPLIT.out.classes.mix(DIADEM_CONTIGS.out.classes)
    profile = DIADEM_PROFILE_CONTIGS.out.profile
    krona = DIADEM_PROFILE_CONTIGS.out.krona
    versions = DIADEM_PROFILE_CONTIGS.out.versions

    emit:
    calls
    bins
    regions
    bandage
    classes
    profile
    krona
    versions
}
