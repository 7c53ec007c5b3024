process DIADEM_CONTIGS {
    tag "${meta.id}"
    label 'process_reads'
    ext model_bytes: { read_model ? read_model.size() : 0 }

    conda "${moduleDir}/../environment.yml"

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(bin_table, stageAs: 'bin_table/*'), path(bin_fastas, stageAs: 'bins/*'), path(read_model, stageAs: 'read_model/*')
    path model, stageAs: 'model/*'

    output:
    tuple val(meta), path('*.calls.tsv'), emit: calls
    tuple val(meta), path('*.bins.tsv'), emit: bins, optional: true
    tuple val(meta), path('*.regions.bed'), emit: regions, optional: true
    tuple val(meta), path('*.bandage.csv'), emit: bandage, optional: true
    tuple val(meta), path('*.classes'), emit: classes
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def model_option = model ? '--model model' : ''
    def bins = bin_fastas ? 'bins' : bin_table
    def bin_options = bins ? "--bins ${bins} --bin-calls ${prefix}.bins.tsv" : ''
    def region_option = meta.regions ? "--regions ${prefix}.regions.bed" : ''
    def graph_option = meta.graph ? "--bandage ${prefix}.bandage.csv" : ''
    def name_option = read_model ? "--read-model ${read_model}" : ''
    """
    diadem contigs -t ${task.cpus} ${model_option} ${bin_options} --split ${prefix}.classes --gzip ${args} \\
        ${region_option} ${graph_option} ${name_option} -o ${prefix}.calls.tsv ${fasta}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    def bin_calls = bin_table || bin_fastas ? "${prefix}.bins.tsv" : ''
    """
    mkdir ${prefix}.classes
    touch ${prefix}.calls.tsv ${bin_calls} ${meta.regions ? prefix + '.regions.bed' : ''} ${meta.graph ? prefix + '.bandage.csv' : ''}
    printf '"%s":\\n    diadem: "%s"\\n' '${task.process}' "\$(diadem --version | cut -d' ' -f2)" > versions.yml
    """
}
