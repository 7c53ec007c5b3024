// The channels around the jobs of a sample's chunks and of a model's parts, which one of each goes past. These are
// functions because the strict parser of Nextflow 25.04 cannot include a subworkflow from two files.

// Of [meta, files, number of chunks], those to scatter.
def toScatter(samples) {
    return samples.filter { _meta, _files, count -> count > 1 }
}

// [meta, files] for each chunk, and for each sample that stays whole. A chunk's files are named CHUNK_MATE.gz.
def eachChunk(samples, scattered) {
    def whole = samples.filter { _meta, _files, count -> count == 1 }.map { meta, files, _count -> [meta, files] }
    return scattered
        .flatMap { meta, files ->
            def chunks = files.sort(false) { path -> path.name }.groupBy { path -> path.name.tokenize('_')[0].toInteger() }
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
