#include "lib/cli/contig_commands.h"

int main(int argc, char **argv) {
    ReportFiles files = {0};
    const Option options[] = {
        {"calls", 0, "TSV", "the contigs' calls", .text = &files.calls, .required = true},
        {"regions", 0, "BED", "their regions, from `diadem contigs --regions`", .text = &files.regions},
        {"bin-calls", 0, "TSV", "the bins' calls", .text = &files.bin_calls},
        DEPTH_OPTION(&files.depth),
        {0},
    };
    const Command command = {
        .name = "diadem report",
        .arguments = "[CONTIGS]",
        .about = "Makes the page of `diadem contigs --report` from calls that were made before: the classes' shares,\n"
                 "GC content against coverage and length, the mixed contigs and the bins. It needs no network.",
        .example = "diadem report --calls calls.tsv --depth depth.txt -o report.html assembly.fa.gz",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    files.contigs = cli_input(&call, 0);
    return cli_finish(&call, report_of_files(&files, call.run.output, &call.error));
}
