process DIADEM_MERGE {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(stage1, stageAs: 'stage1/*'), path(stage2, stageAs: 'stage2/*'), path(bin_table, stageAs: 'bin_table/*'), path(bin_fastas, stageAs: 'bins/*'), path(graph, stageAs: 'graph/*')

    output:
    tuple val(meta), path('*.calls.tsv'), emit: calls
    tuple val(meta), path('*.bins.tsv'), emit: bins, optional: true
    tuple val(meta), path('*.bandage.csv'), emit: bandage, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def bins = bin_fastas ? 'bins' : bin_table
    def bin_options = bins ? "--bins ${bins} --bin-calls ${prefix}.bins.tsv" : ''
    def graph_options = graph ? "--graph ${graph} --bandage ${prefix}.bandage.csv" : ''
    """
    diadem merge ${bin_options} ${graph_options} ${args} -o ${prefix}.calls.tsv ${stage1} ${stage2}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    def bin_calls = bin_table || bin_fastas ? "${prefix}.bins.tsv" : ''
    """
    touch ${prefix}.calls.tsv ${bin_calls} ${graph ? prefix + '.bandage.csv' : ''}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
