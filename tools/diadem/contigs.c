#include "lib/cli/contig_commands.h"
#include "lib/contigs/assembly.h"
#include "tools/diadem/commands.h"

int contigs_main(int argc, char **argv) {
    AssemblyOptions run = {.classifier = {.min_length = -1, .guarded_cutoffs = {DEFAULT_CUTOFF, DEFAULT_CUTOFF}}};
    ResultArguments given = {0};
    double read_threshold = DEFAULT_NAME_THRESHOLD;
    const Option options[] = {
        {"min-length", 'm', "N", "call shorter contigs `short` [1000; 3000 with Tiara's weights]",
         .integer = &run.classifier.min_length, .max = UINT32_MAX},
        RESULT_OPTIONS(given),
        {"split", 0, "DIR", "also write a FASTA file for each class", .text = &given.split},
        {"gzip", 0, NULL, "compress those files", .flag = &given.gzip},
        {"windows", 0, "BED", "also write each fragment's call as a BED track", .text = &given.windows},
        {"regions", 0, "BED", "also write the stretches whose class differs from their contig's",
         .text = &given.regions},
        {"report", 0, "HTML", "also write a page that shows the result, with those stretches", .text = &given.report},
        DEPTH_OPTION(&given.depth),
        {"read-model", 0, "MODEL", "name prokaryotic contigs and regions by this model, from `diadem train`",
         .text = &given.read_model},
        {"read-threshold", 0, "P", "the confidence that such a name must exceed [0.9]", .real = &read_threshold,
         .max = 1},
        MODEL_OPTION(&run.classifier.model),
        {"k1", 0, "K", "the k of stage 1, if the model has several [the largest]", .integer = &run.classifier.k[0],
         .min = 1, .max = MAX_K},
        {"k2", 0, "K", "the same for stage 2", .integer = &run.classifier.k[1], .min = 1, .max = MAX_K},
        EXACT_OPTION(&run.classifier.exact),
        {0},
    };
    const Command command = {
        .name = "diadem contigs",
        .arguments = "[CONTIGS | GRAPH.gfa]",
        .about =
            "Calls each contig bacteria, archaea, eukarya, mitochondrion, plastid or virus. One that is in doubt is\n"
            "prokarya, organelle or unknown. CONTIGS may be gzipped, and left out if --bins names a folder.\n"
            "In a graph, a segment that is short or in doubt takes the class that its neighbours agree on.",
        .example = "diadem contigs --split classes -o calls.tsv assembly.fa.gz\n"
                   "  diadem contigs --regions regions.bed --report report.html -o calls.tsv genome.fa",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    run.results = result_options(&call, &given);
    run.results.read_engine = given.read_model ? read_engine_for(given.read_model) : NULL;
    run.results.read_threshold = read_threshold;
    bool bins_are_input = call.argument_count == 0 && given.bins && is_folder(given.bins);
    run.input = bins_are_input ? NULL : cli_input(&call, 0);
    run.classifier.model = contig_model(run.classifier.model);
    run.classifier.pool = call.run.pool;
    ContigSummary summary;
    int status = classify_assembly(&run, &summary, &call.error);
    return contigs_finish(&call, status, &summary);
}
