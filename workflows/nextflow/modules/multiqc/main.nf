process MULTIQC {
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    path files, stageAs: 'input/*'
    val programs

    output:
    path 'multiqc_report.html', emit: report
    path 'multiqc_report_data', emit: data
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def lines = programs.collect { line -> "'${line}'" }.join(' ')
    """
    printf '%s\\n' ${lines} > diadem_mqc_versions.yml
    multiqc --title Diadem --filename multiqc_report.html --fullnames -m custom_content -m fastp \\
        --cl-config '{no_ai: true, no_version_check: true, show_analysis_paths: false}' ${args} input diadem_mqc_versions.yml
    printf '"%s":\\n    multiqc: "%s"\\n' '${task.process}' "\$(multiqc --version | cut -d' ' -f3)" > versions.yml
    """

    stub:
    """
    mkdir multiqc_report_data
    touch multiqc_report.html
    printf '"%s":\\n    multiqc: "%s"\\n' '${task.process}' "\$(multiqc --version | cut -d' ' -f3)" > versions.yml
    """
}
