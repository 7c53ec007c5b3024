// Checks the parameters and the sheet before any job starts.

def isGiven(value) {
    return value != null && value.toString() != ''
}

// The strict parser passes `--trim false` as text.
def isOn(settings, name) {
    def text = settings[name].toString().toLowerCase()
    if (!(text in ['true', 'false'])) {
        error("--${name} is true or false, not \"${settings[name]}\"")
    }
    return text == 'true'
}

def knownParameters() {
    return new groovy.json.JsonSlurper().parseText(file("${projectDir}/nextflow_schema.json").text).get('properties')
}

def usage() {
    def lines = knownParameters().collect { name, about -> "  --${name.padRight(20)}${about.description}" }
    return (['Usage: nextflow run main.nf --input SHEET [options]', ''] + lines).join('\n')
}

// Returns what `diadem workflow plan` writes.
def planRun(settings) {
    def typed = workflow.commandLine.findAll(/(?<= --)[\w-]+/)
    def unknown = typed - knownParameters().keySet()
    if (unknown) {
        error("unknown parameter --${unknown[0]} (see --help)")
    }
    if (!isGiven(settings.input)) {
        error('--input SHEET is required (see --help)')
    }
    def options = [
        'outdir', 'chunk_size', 'contig_model', 'cutoff', 'prior', 'min_length', 'model', 'reference', 'read_method',
        'network_preset', 'network_steps', 'device', 'host', 'part_size', 'threshold', 'rank', 'class_column',
        'subclass_column', 'organism', 'clean_regions', 'clean_keep', 'clean_remove', 'clean_confidence',
    ].findAll { name -> isGiven(settings[name]) }.collect { name -> "--${name.tr('_', '-')}=${settings[name]}" }
    def taxonomies = settings.taxonomy instanceof List ? settings.taxonomy : (settings.taxonomy ?: '').toString().tokenize(',')
    def switches = ['trim', 'name_contigs', 'clean_bins', 'skip_multiqc', 'skip_program_check'].findAll { name -> isOn(settings, name) }
    def brings_programs = workflow.containerEngine || workflow.session.config.conda?.enabled || workflow.stubRun
    def flags = (switches + (brings_programs ? ['skip_program_check'] : [])).unique().collect { name -> "--${name.tr('_', '-')}" }
    def words = ['env', 'diadem', 'workflow', 'plan'] + options + taxonomies.collect { path -> "--taxonomy=${path}" } + flags + ['--', settings.input]
    def json = new StringBuilder()
    def message = new StringBuilder()
    def checker = words.collect { word -> word.toString() }.execute()
    checker.waitForProcessOutput(json, message)
    if (checker.exitValue() != 0) {
        error(message.toString().trim())
    }
    message.toString().eachLine { note -> log.info(note) }
    return new groovy.json.JsonSlurperClassic().parseText(json.toString())
}

// The plan's table of genomes as a file, or [] if there is none. It is written once, and named by its text and the
// order of its files, so that -resume trains again just when those change.
def referenceTable(plan) {
    if (!plan.reference) {
        return []
    }
    def table = workflow.workDir.resolve("reference/${(plan.reference_table + plan.reference_files.join(' ')).md5()}.tsv")
    if (!table.exists() || table.getText('UTF-8') != plan.reference_table) {
        table.parent.mkdirs()
        table.setText(plan.reference_table, 'UTF-8')
    }
    return table
}
