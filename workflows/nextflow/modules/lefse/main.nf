process LEFSE {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(table, stageAs: 'table/*')
    path sheet, stageAs: 'sheet/*'
    val class_column
    val subclass_column

    output:
    tuple val(meta), path('*.input.tsv'), emit: input
    tuple val(meta), path('*.names.tsv'), emit: names
    tuple val(meta), path('*.res'), emit: result
    tuple val(meta), path('*.png'), emit: plot
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def subclass = subclass_column ? "--subclass '${subclass_column}'" : ''
    def rows = subclass_column ? '-c 1 -s 2 -u 3' : '-c 1 -u 2'
    """
    export PYTHONHASHSEED=0 MPLCONFIGDIR=\$PWD
    diadem abundance lefse --metadata ${sheet} --class '${class_column}' ${subclass} --map ${prefix}.names.tsv \\
        -o ${prefix}.input.tsv ${table}
    lefse_format_input.py ${prefix}.input.tsv lefse.in ${rows} -o 1000000
    lefse_run.py ${args} lefse.in ${prefix}.res
    lefse_plot_res.py --dpi 150 ${prefix}.res ${prefix}.png
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.input.tsv ${prefix}.names.tsv ${prefix}.res ${prefix}.png
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
