process DIADEM_SPLIT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(calls)

    output:
    tuple val(meta), path('*.classes'), emit: classes
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    diadem split --calls ${calls} --gzip ${args} -o ${prefix}.classes ${fasta}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${prefix}.classes
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
