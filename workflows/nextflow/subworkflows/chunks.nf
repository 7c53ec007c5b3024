// The channels around the jobs of a sample's runs and chunks and of a model's parts, which one of each goes past. These
// are functions because the strict parser of Nextflow 25.04 cannot include a subworkflow from two files.

// Scattering also joins a run's pieces, unless trimming has done so.
def needsScatter(meta, files, count) {
    return count > 1 || (meta.in_pieces && files instanceof List && files.size() > 1)
}

// Of [meta, files, number of chunks], those to scatter.
def toScatter(samples) {
    return samples.filter { meta, files, count -> needsScatter(meta, files, count) }
}

// [meta, files] for each chunk, and for each sample that stays whole. A chunk's files are named CHUNK_MATE.gz.
def eachChunk(samples, scattered) {
    def whole = samples
        .filter { meta, files, count -> !needsScatter(meta, files, count) }
        .map { meta, files, _count -> [meta, files] }
    return scattered
        .flatMap { meta, files ->
            def chunks = (files instanceof List ? files : [files])
                .sort(false) { path -> path.name }
                .groupBy { path -> path.name.tokenize('_')[0].toInteger() }
            chunks.collect { number, mates -> [meta + [chunk: number, chunks: chunks.size()], mates] }
        }
        .mix(whole)
}

// Of each chunk's [meta, table], a scattered sample's tables in order, as soon as it has them all.
def toGather(tables) {
    return tables
        .filter { meta, _table -> meta.chunk }
        .map { meta, table ->
            def sample = meta.findAll { key, _value -> !(key in ['chunk', 'chunks']) }
            [groupKey(sample, meta.chunks), [meta.chunk, table]]
        }
        .groupTuple()
        .map { key, parts -> [key.getGroupTarget(), parts.sort(false) { part -> part[0] }.collect { part -> part[1] }] }
}

// [meta, table] for each sample.
def eachSample(tables, gathered) {
    return tables.filter { meta, _table -> !meta.chunk }.mix(gathered)
}

// Of each run's [meta, table], the tables of a `meta.sample` in the order of `runs`, as soon as it has them all. The
// sample keeps what its runs' meta maps agree on, and lists them so that a new order is noticed. No run's map tells of
// the others, so a new run reruns none of them.
def toMerge(runs, tables) {
    return runs
        .filter { items -> items[0].sample }
        .map { items -> [items[0].sample, items[0]] }
        .groupTuple()
        .flatMap { id, metas ->
            def shared = metas[0].findAll { key, value -> key != 'sample' && metas.every { meta -> meta[key] == value } }
            metas.withIndex().collect { meta, place -> [meta, groupKey(shared + [id: id, runs: metas.collect { run -> run.id }], metas.size()), place] }
        }
        .join(tables)
        .map { _meta, sample, place, table -> [sample, [place, table]] }
        .groupTuple()
        .map { key, parts -> [key.getGroupTarget(), parts.sort(false) { part -> part[0] }.collect { part -> part[1] }] }
}

// A model of several parts gets a job for each. Of tuples that begin with a meta map, a copy for each of its `model_parts`,
// which ends with the part's number.
def eachPart(tuples) {
    return tuples
        .filter { items -> items[0].model_parts > 1 }
        .flatMap { items -> (1..items[0].model_parts).collect { part -> items + [part] } }
}

// Of the others, which one job takes whole.
def inOnePart(tuples) {
    return tuples.filter { items -> !(items[0].model_parts > 1) }
}

// Of each part's [meta, file], [meta, files] as soon as all are there.
def allParts(results) {
    return results
        .map { meta, path -> [groupKey(meta, meta.model_parts), path] }
        .groupTuple()
        .map { key, paths -> [key.getGroupTarget(), paths.sort(false) { path -> path.name }] }
}

// A job whose meta map has the `device` cuda runs under a name that ends in _GPU, so that only it asks for one.
def onGpu(tuples) {
    return tuples.filter { items -> items[0].device == 'cuda' }
}

def onCpu(tuples) {
    return tuples.filter { items -> items[0].device != 'cuda' }
}
