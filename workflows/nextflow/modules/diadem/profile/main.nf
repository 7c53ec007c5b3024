process DIADEM_PROFILE {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(calls)
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.profile.tsv'), emit: profile
    tuple val(meta), path('*.krona'), emit: krona
    tuple val(meta), path('*.kreport'), emit: kraken, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def read_options = model ? "--model ${model} --kraken ${prefix}.kreport" : ''
    """
    diadem abundance profile -t ${task.cpus} --sample '${meta.id}' ${read_options} --krona ${prefix}.krona ${args} \\
        -o ${prefix}.profile.tsv ${calls}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    def kraken = model ? "${prefix}.kreport" : ''
    """
    touch ${prefix}.profile.tsv ${prefix}.krona ${kraken}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
