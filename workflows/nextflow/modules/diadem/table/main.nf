process DIADEM_TABLE {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(profiles, stageAs: 'input/*'), val(unit)

    output:
    tuple val(meta), path('*.percent.tsv'), emit: percent
    tuple val(meta), path('*.counts.tsv'), emit: counts
    tuple val(meta), path('*_mqc.json'), emit: multiqc
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def explained = unit == 'reads' ? "diadem workflow explained -o ${prefix}_explained_mqc.json ${profiles}" : ''
    """
    diadem abundance table -t ${task.cpus} ${args} -o ${prefix}.percent.tsv ${profiles}
    diadem abundance table -t ${task.cpus} ${args} -q --value ${unit} -o ${prefix}.counts.tsv ${profiles}
    diadem workflow multiqc -o ${prefix}_mqc.json ${prefix}.counts.tsv
    ${explained}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.percent.tsv ${prefix}.counts.tsv ${prefix}_mqc.json
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
