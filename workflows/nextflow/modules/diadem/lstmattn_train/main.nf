process DIADEM_LSTMATTN_TRAIN {
    tag "${meta.id}"
    label 'process_high'
    label 'process_long'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(table, stageAs: 'reference.tsv'), path(genomes, stageAs: 'genome?/*')
    val preset
    val steps

    output:
    tuple val(meta), path('*.model'), emit: model
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def preset_option = preset ? "--preset '${preset}'" : ''
    def steps_option = steps ? "--steps '${steps}'" : ''
    def device_option = meta.device == 'cuda' ? ' --device cuda' : ''
    """
    diadem lstmattn train -t ${task.cpus}${device_option} ${preset_option} ${steps_option} ${args} -o ${prefix}.model ${table}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.model
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
