process DIADEM_SEEDS_MATCH {
    tag "${meta.id}${meta.chunk ? ' chunk ' + meta.chunk : ''} part ${part}"
    label 'process_reads'
    ext model_bytes: { meta.part_bytes ?: model.size() }

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(reads, stageAs: 'input?/*'), val(part)
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.evidence'), emit: evidence
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.subMap(['id', 'chunk']).values().join('@')
    """
    diadem seeds match -t ${task.cpus} --part ${part} --model ${model} ${args} -o ${prefix}.${part}.evidence ${reads}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.subMap(['id', 'chunk']).values().join('@')
    """
    touch ${prefix}.${part}.evidence
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
