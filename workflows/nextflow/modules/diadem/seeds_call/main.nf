process DIADEM_SEEDS_CALL {
    tag "${meta.id}${meta.chunk ? ' chunk ' + meta.chunk : ''}"
    label 'process_medium'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(evidence, stageAs: 'input/*')
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.calls.tsv.gz'), emit: calls
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.subMap(['id', 'chunk']).values().join('@')
    """
    diadem seeds call -t ${task.cpus} --model ${model} ${args} -o ${prefix}.calls.tsv.gz ${evidence}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.subMap(['id', 'chunk']).values().join('@')
    """
    gzip < /dev/null > ${prefix}.calls.tsv.gz
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
