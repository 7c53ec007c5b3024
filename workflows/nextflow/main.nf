// Diadem on a sheet of samples. docs/workflows.md is the manual.

include { DIADEM_LSTMATTN_TRAIN ; DIADEM_LSTMATTN_TRAIN as DIADEM_LSTMATTN_TRAIN_GPU } from './modules/diadem/lstmattn_train/main'
include { DIADEM_SEEDS_BUILD } from './modules/diadem/seeds_build/main'
include { DIADEM_SEEDS_JOIN } from './modules/diadem/seeds_join/main'
include { DIADEM_TRAIN } from './modules/diadem/train/main'
include { DIADEM_TRIMMED } from './modules/diadem/trimmed/main'
include { LEFSE } from './modules/lefse/main'
include { MULTIQC } from './modules/multiqc/main'
include { allParts ; eachPart ; inOnePart ; onCpu ; onGpu } from './subworkflows/chunks'
include { CLASSIFY_CONTIGS } from './subworkflows/classify_contigs'
include { CLASSIFY_READS } from './subworkflows/classify_reads'
include { CLEAN_CONTIGS } from './subworkflows/clean_contigs'
include { isOn ; planRun ; referenceTable ; usage } from './subworkflows/plan'
include { cohortOf ; REPORT as REPORT_CONTIGS ; REPORT as REPORT_READS } from './subworkflows/report'

def filesOf(paths) {
    return paths.collect { path -> file(path) }
}

// The meta map is part of a job's cache key, so with the build in it -resume keeps no results of another Diadem. Before
// 26.04 the strict parser leaves ext.args out of that key; there, the settings that become ext.args ride along too.
def metaOf(id, build, settings, names) {
    def misses_options = System.getenv('NXF_SYNTAX_PARSER') == 'v2' && workflow.nextflow.version.matches('<26.04')
    return [id: id, build: build] + (misses_options ? settings.subMap(names) : [:])
}

workflow DIADEM {
    take:
    plan // map: what planRun returns
    settings // map: the parameters

    main:
    with_contigs = plan.samples.findAll { sample -> sample.contigs }
    with_reads = plan.samples.findAll { sample -> sample.runs }
    names_contigs = isOn(settings, 'name_contigs') && with_contigs

    parts = plan.parts > 1 ? [model_parts: plan.parts, part_bytes: plan.part_bytes] : [:]
    device = settings.device == 'cuda' ? [device: 'cuda'] : [:]
    training = [metaOf('reads', plan.build, settings, ['part_size']) + parts + device, referenceTable(plan), filesOf(plan.reference_files)]
    method = plan.reference && (with_reads || names_contigs) ? plan.read_method : null
    seeds = channel.fromList(method == 'seeds' ? [training + [filesOf(plan.host)]] : [])
    DIADEM_TRAIN(inOnePart(seeds))
    DIADEM_SEEDS_BUILD(eachPart(seeds))
    DIADEM_SEEDS_JOIN(allParts(DIADEM_SEEDS_BUILD.out.part))
    network = channel.fromList(method == 'lstmattn' ? [training] : [])
    DIADEM_LSTMATTN_TRAIN(onCpu(network), settings.network_preset ?: '', settings.network_steps ?: '')
    DIADEM_LSTMATTN_TRAIN_GPU(onGpu(network), settings.network_preset ?: '', settings.network_steps ?: '')
    trained = DIADEM_TRAIN.out.model
        .mix(DIADEM_SEEDS_JOIN.out.model, DIADEM_LSTMATTN_TRAIN.out.model, DIADEM_LSTMATTN_TRAIN_GPU.out.model)
        .map { _meta, path -> path }
    model = trained.mix(channel.fromList(filesOf(plan.model))).first()

    finds_regions = isOn(settings, 'regions') || isOn(settings, 'report') || settings.clean_regions
    assemblies = channel.fromList(with_contigs).map { sample ->
        def meta = metaOf(sample.id, plan.contig_build, settings, ['cutoff', 'prior', 'min_length'])
        def kind = [graph: sample.is_graph, regions: finds_regions ? true : null].findAll { _key, value -> value }
        [meta + kind, file(sample.contigs[0]), filesOf(sample.bin_table), filesOf(sample.bin_fastas), sample]
    }
    contigs = assemblies.map { items -> items.take(4) + [items[4].contig_chunks] }
    CLASSIFY_CONTIGS(names_contigs ? contigs.combine(model) : contigs, filesOf(plan.contig_model), isOn(settings, 'one_pass'))
    REPORT_CONTIGS(CLASSIFY_CONTIGS.out.profile, CLASSIFY_CONTIGS.out.krona, 'contigs')
    CLEAN_CONTIGS(
        assemblies.map { items -> items.take(4) + [filesOf(items[4].contig_depths), items[4].organism ?: ''] },
        CLASSIFY_CONTIGS.out.calls,
        CLASSIFY_CONTIGS.out.bins,
        CLASSIFY_CONTIGS.out.regions,
        [report: isOn(settings, 'report'), bins: isOn(settings, 'clean_bins'), regions: settings.clean_regions, options: plan.clean_options],
    )

    trim = isOn(settings, 'trim')
    runs = channel.fromList(with_reads).flatMap { sample ->
        sample.runs.collect { run ->
            def meta = metaOf(run.id, plan.build, settings, ['threshold', 'presence_test', 'rank']) + parts + device
            def kind = [sample: sample.runs.size() > 1 ? sample.id : null, in_pieces: run.in_pieces, skip_trimming: trim && !run.trim]
            [meta + kind.findAll { _key, value -> value }, filesOf(run.files), run.chunks]
        }
    }
    isOn(settings, 'presence_test') // refuses any other word
    CLASSIFY_READS(runs, model, trim)
    REPORT_READS(CLASSIFY_READS.out.profile, CLASSIFY_READS.out.krona, 'reads')

    compared = REPORT_READS.out.percent.filter { _table -> settings.class_column }
    LEFSE(compared.map { _meta, table -> [[id: 'lefse'], table] }, file(plan.sheet[0]), settings.class_column ?: '', settings.subclass_column ?: '')

    skip_multiqc = isOn(settings, 'skip_multiqc')
    DIADEM_TRIMMED(cohortOf(CLASSIFY_READS.out.fastp.filter { _report -> !skip_multiqc }, 'trimmed'))
    charts = REPORT_CONTIGS.out.multiqc
        .mix(REPORT_READS.out.multiqc, CLASSIFY_READS.out.fastp, DIADEM_TRIMMED.out.multiqc)
        .flatMap { _meta, paths -> paths instanceof List ? paths : [paths] }
        .toSortedList { a, b -> a.name <=> b.name }
    programs = CLASSIFY_CONTIGS.out.versions
        .mix(CLASSIFY_READS.out.versions, REPORT_CONTIGS.out.versions, REPORT_READS.out.versions)
        .flatMap { path -> path.readLines().drop(1).collect { line -> line.trim() } }
        .mix(channel.of("nextflow: \"${workflow.nextflow.version}\"".toString()))
        .unique()
        .toSortedList()
    MULTIQC(charts.filter { _charts -> !skip_multiqc }, programs)
}

workflow {
    if (params.help) {
        log.info(usage())
    }
    else {
        DIADEM(planRun(params), params)
    }
}
