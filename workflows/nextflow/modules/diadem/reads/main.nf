process DIADEM_READS {
    tag "${meta.id}${meta.chunk ? ' chunk ' + meta.chunk : ''}"
    label 'process_reads'
    ext model_bytes: { model.size() }

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(reads, stageAs: 'input?/*')
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.calls.tsv.gz'), emit: calls
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.subMap(['id', 'chunk']).values().join('@')
    def device_option = meta.device == 'cuda' ? ' --device cuda' : ''
    """
    diadem reads -t ${task.cpus}${device_option} --model ${model} ${args} -o ${prefix}.calls.tsv.gz ${reads}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.subMap(['id', 'chunk']).values().join('@')
    """
    gzip < /dev/null > ${prefix}.calls.tsv.gz
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
