process DIADEM_SEEDS_BUILD {
    tag "${meta.id} part ${part}"
    label 'process_reads'
    ext model_bytes: { 2 * (meta.part_bytes ?: 0) }

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(table, stageAs: 'reference.tsv'), path(genomes, stageAs: 'genome?/*'), path(host, stageAs: 'host/*'), val(part)

    output:
    tuple val(meta), path('*.part'), emit: part
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def host_option = host ? "--host ${host}" : ''
    """
    diadem seeds build -t ${task.cpus} --part ${part} ${host_option} ${args} -o ${prefix}.${part}.part ${table}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.${part}.part
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
