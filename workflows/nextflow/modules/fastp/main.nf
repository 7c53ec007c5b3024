process FASTP {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(reads, stageAs: 'input?/*')

    output:
    tuple val(meta), path('*.trimmed_?.fq.gz'), emit: reads
    tuple val(meta), path('*.fastp.json'), emit: json
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def kind = meta.in_pieces ? '--pieces' : '--reads'
    def is_paired = !meta.in_pieces && reads instanceof List && reads.size() > 1
    def mates = is_paired ? "-I plain/001_2.gz -O ${prefix}.trimmed_2.fq.gz" : ''
    // fastp reads only gzipped or plain FASTQ with four lines to a record, so the reads are first written in that form.
    """
    diadem workflow scatter -t ${task.cpus} -n 1 ${kind} -o plain ${reads}
    fastp -w ${task.cpus} -i plain/001_1.gz -o ${prefix}.trimmed_1.fq.gz ${mates} --dont_eval_duplication ${args} \\
        -R '${meta.id}' -j ${prefix}.fastp.json -h /dev/null
    diadem workflow verify --fastp ${prefix}.fastp.json plain/*
    rm -r plain
    printf '"%s":\\n    fastp: "%s"\\n' '${task.process}' "\$(fastp --version 2>&1 | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    gzip < /dev/null > ${prefix}.trimmed_1.fq.gz
    touch ${prefix}.fastp.json
    printf '"%s":\\n    fastp: "%s"\\n' '${task.process}' "\$(fastp --version 2>&1 | cut -d' ' -f2)" > versions.yml
    """
}
