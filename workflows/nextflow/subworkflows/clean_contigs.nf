// Contig calls to a page, a cleaned assembly, and sorted and cleaned bins.

include { DIADEM_CLEAN } from '../modules/diadem/clean/main'
include { DIADEM_REPORT } from '../modules/diadem/report/main'
include { DIADEM_SORT_BINS } from '../modules/diadem/sort_bins/main'

// [meta, file] for every sample, with [] for one that gets no such file.
def orNothing(files, samples, is_made) {
    return files.mix(samples.filter { sample -> !is_made.call(sample) }.map { sample -> [sample[0], []] })
}

workflow CLEAN_CONTIGS {
    take:
    samples // channel: [meta, fasta, bin table or [], bins' FASTA files or [], depths or [], organism's class or '']
    calls // channel: [meta, calls]
    bins // channel: [meta, bins' calls], for the samples that have bins
    regions // channel: [meta, regions], for those with `meta.regions`
    wanted // map: whether to `report`, clean `bins` and treat `regions`, and the `options` of diadem split

    main:
    called = samples
        .join(calls)
        .join(orNothing(bins, samples) { sample -> sample[2] || sample[3] })
        .join(orNothing(regions, samples) { sample -> sample[0].regions })
        .multiMap { meta, fasta, table, fastas, depths, organism, contig_calls, bin_calls, bed ->
            report: [meta, fasta, contig_calls, bed, bin_calls, depths]
            assembly: [meta, fasta, contig_calls, wanted.regions ? bed : [], organism]
            bins: [meta, fasta, contig_calls, wanted.regions ? bed : [], bin_calls, table, fastas]
        }
    DIADEM_REPORT(called.report.filter { _items -> wanted.report })
    DIADEM_CLEAN(called.assembly.filter { items -> items[4] }, wanted.options)
    DIADEM_SORT_BINS(called.bins.filter { items -> wanted.bins && items[4] }, wanted.options)

    report = DIADEM_REPORT.out.html
    clean = DIADEM_CLEAN.out.clean
    removed = DIADEM_CLEAN.out.removed
    sorted_bins = DIADEM_SORT_BINS.out.folder

    emit:
    report
    clean
    removed
    sorted_bins
}
