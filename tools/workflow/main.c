/* diadem workflow: what the Nextflow and Snakemake workflows both need, written once. */
#include "lib/cli/cli.h"
#include "tools/workflow/commands.h"

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"plan", "check a sample sheet and a run's settings, and list the inputs", workflow_plan_main},
        {"verify", "count reads, and check that fastp saw them all", workflow_verify_main},
        {"scatter", "deal contigs or reads into chunks", workflow_scatter_main},
        {"gather", "the tables of chunks or runs to one, in the input's order", workflow_gather_main},
        {"multiqc", "a cohort table to a bar chart for MultiQC", workflow_multiqc_main},
        {"explained", "profiles of reads to a MultiQC table of how much the model explains", workflow_explained_main},
        {"trimmed", "fastp's reports to a MultiQC table of the reads that were kept", workflow_trimmed_main},
        {0},
    };
    return cli_dispatch("diadem workflow", "Steps that the Nextflow and Snakemake workflows share.", commands, argc,
                        argv);
}
