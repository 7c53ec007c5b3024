process KRONA {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(texts)

    output:
    tuple val(meta), path('*.html'), emit: html
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def samples = (texts instanceof List ? texts : [texts]).collect { text -> "${text},${text.baseName}" }.join(' ')
    """
    ktImportText ${args} -o ${prefix}.html ${samples}
    printf '"%s":\\n    krona: "%s"\\n' '${task.process}' "\$(ktImportText | grep -o 'KronaTools [0-9.]*' | cut -d' ' -f2)" > versions.yml
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.html
    printf '"%s":\\n    krona: "%s"\\n' '${task.process}' "\$(ktImportText | grep -o 'KronaTools [0-9.]*' | cut -d' ' -f2)" > versions.yml
    """
}
