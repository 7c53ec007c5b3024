process DIADEM_KMERIZE {
    tag "${meta.id}${meta.chunk ? ' chunk ' + meta.chunk : ''}"
    label 'process_medium'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*')
    val stage
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.counts'), emit: stream
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def model_option = model ? '--model model' : ''
    """
    diadem kmerize -t ${task.cpus} --stage ${stage} ${model_option} ${args} -o ${prefix}.counts ${fasta}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.counts
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
