process DIADEM_TRAIN {
    tag "${meta.id}"
    label 'process_high'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(table, stageAs: 'reference.tsv'), path(genomes, stageAs: 'genome?/*'), path(host, stageAs: 'host/*')

    output:
    tuple val(meta), path('*.model'), emit: model
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def host_option = host ? "--host ${host}" : ''
    """
    diadem train -t ${task.cpus} ${host_option} ${args} -o ${prefix}.model ${table}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.model
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
