process DIADEM_TFIDF {
    tag "${meta.id}${meta.chunk ? ' chunk ' + meta.chunk : ''}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(stream)
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.weighted'), emit: stream
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def model_option = model ? '--model model' : ''
    """
    diadem tfidf apply -t ${task.cpus} ${model_option} ${args} -o ${prefix}.weighted ${stream}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.weighted
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
