process DIADEM_SORT_BINS {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(calls, stageAs: 'calls/*'), path(regions, stageAs: 'regions/*'), path(bin_calls, stageAs: 'bin_calls/*'), path(bin_table, stageAs: 'bin_table/*'), path(bin_fastas, stageAs: 'bins/*')
    val options

    output:
    tuple val(meta), path('*.sorted_bins'), emit: folder
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def region_option = regions ? "--regions ${regions}" : ''
    def bins = bin_fastas ? 'bins' : bin_table
    """
    diadem split -t ${task.cpus} --calls ${calls} --bins ${bins} --bin-calls ${bin_calls} ${region_option} ${options} \\
        --gzip ${args} -o ${prefix}.sorted_bins ${fasta}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${prefix}.sorted_bins
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
