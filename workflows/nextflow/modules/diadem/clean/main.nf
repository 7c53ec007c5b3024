process DIADEM_CLEAN {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(calls, stageAs: 'calls/*'), path(regions, stageAs: 'regions/*'), val(organism)
    val options

    output:
    tuple val(meta), path('*.clean.fa.gz'), emit: clean
    tuple val(meta), path('*.removed.fa.gz'), emit: removed
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def region_option = regions ? "--regions ${regions}" : ''
    """
    diadem split -t ${task.cpus} --calls ${calls} --organism ${organism} ${region_option} ${options} ${args} \\
        --removed ${prefix}.removed.fa.gz -o ${prefix}.clean.fa.gz ${fasta}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    gzip < /dev/null | tee ${prefix}.removed.fa.gz > ${prefix}.clean.fa.gz
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
