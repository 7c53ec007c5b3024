process DIADEM_REPORT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(calls, stageAs: 'calls/*'), path(regions, stageAs: 'regions/*'), path(bin_calls, stageAs: 'bin_calls/*'), path(depths, stageAs: 'depths/*')

    output:
    tuple val(meta), path('*.report.html'), emit: html
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def region_option = regions ? "--regions ${regions}" : ''
    def bin_option = bin_calls ? "--bin-calls ${bin_calls}" : ''
    def depth_option = depths ? "--depth ${depths}" : ''
    """
    diadem report -t ${task.cpus} --calls ${calls} ${region_option} ${bin_option} ${depth_option} ${args} \\
        -o ${prefix}.report.html ${fasta}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.report.html
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
