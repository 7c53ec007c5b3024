process DIADEM_SCATTER {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(sequences, stageAs: 'input?/*'), val(count)
    val are_reads

    output:
    tuple val(meta), path('chunks/*.gz'), emit: chunks
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def kind = meta.in_pieces ? '--pieces' : are_reads ? '--reads' : ''
    """
    diadem workflow scatter -t ${task.cpus} -n ${count} ${kind} ${args} -o chunks ${sequences}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    """
    mkdir chunks
    touch \$(seq -f chunks/%03g_1.gz ${count})
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
