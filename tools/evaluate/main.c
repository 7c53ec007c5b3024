#include "lib/cli/cli.h"
#include "lib/contigs/classes.h"
#include "lib/contigs/evaluate.h"
#include "lib/taxa/evaluate.h"

static int contigs_main(int argc, char **argv) {
    ContigScoring scoring = {0};
    const char *cutoffs = "0.8,0.9,0.95";
    const char *lengths = "1000,3000,5000,15000";
    const Option options[] = {
        {"truth", 0, "TSV", "a table with the columns sequence_id and class", .text = &scoring.truth, .required = true},
        {"cutoffs", 'p', "P,...", "also score the calls at these higher cutoffs [0.8,0.9,0.95]", .text = &cutoffs},
        {"lengths", 0, "N,...", "where the ranges of length begin [1000,3000,5000,15000]", .text = &lengths},
        {"confusion", 0, "PATH", "also write the confusion matrix of the calls as they are", .text = &scoring.paths[1]},
        {0},
    };
    const Command command = {
        .name = "diadem evaluate contigs",
        .arguments = "[CALLS.tsv]",
        .about =
            "Gives precision, recall and F1 by cutoff, length and class. The rows for prokarya and organelle pool\n"
            "their two classes; a true class of virus counts as unknown. Tiara's tables work too.",
        .example = "diadem evaluate contigs --truth truth.tsv --confusion confusion.tsv calls.tsv",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    scoring.cutoff_count =
        cli_numbers(&call, "cutoffs", cutoffs, MIN_CUTOFF, MAX_CUTOFF, scoring.cutoffs, MAX_CONTIG_CUTOFFS);
    scoring.length_count = cli_numbers(&call, "lengths", lengths, 1, UINT32_MAX, scoring.lengths, MAX_LENGTHS);
    for (size_t i = 1; i < scoring.length_count; i++)
        if (scoring.lengths[i] <= scoring.lengths[i - 1])
            cli_refuse(&call, "--lengths must ascend");
    scoring.calls = cli_input(&call, 0);
    scoring.paths[0] = call.run.output;
    return cli_finish(&call, evaluate_contigs(&scoring, &call.error));
}

static int profiles_main(int argc, char **argv) {
    static const char *const values[] = {"percent_classified", "percent_genomes", "called_reads", NULL};
    const char *truth = NULL;
    const char *rank = RANK_NAMES[RANK_SPECIES];
    const char *value = values[0];
    const char *cutoffs = "0.01,0.0001";
    const Option options[] = {
        {"truth", 0, "TRUTH.tsv", "taxa and their true abundances, a column for each sample", .text = &truth,
         .required = true},
        {"rank", 0, "RANK", "the rank to take from profiles (default species)", .text = &rank},
        {"value", 0, "COLUMN", "percent_classified (default), percent_genomes or called_reads", .text = &value},
        {"cutoffs", 0, "A,B", "the percentages from which a taxon counts as found (default 0.01,0.0001)",
         .text = &cutoffs},
        {0},
    };
    const Command command = {
        .name = "diadem evaluate profiles",
        .arguments = "PROFILE|TABLE...",
        .about = "Scores abundances against the truth: L2 distance, and the precision and recall of the taxa found.\n"
                 "Both sides are scaled to sum to 1 without unclassified and host reads, so any unit will do.",
        .example = "diadem evaluate profiles --truth mock.tsv --rank genus mock.profile.tsv",
        .min_arguments = 1,
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    ProfileScoring scoring = {.estimates = call.arguments,
                              .estimate_count = call.argument_count,
                              .truth = truth,
                              .output = call.run.output,
                              .rank = RANK_DOMAIN + cli_choice(&call, "rank", rank, LINEAGE_RANKS),
                              .value = values[cli_choice(&call, "value", value, values)]};
    scoring.cutoff_count = cli_numbers(&call, "cutoffs", cutoffs, 0, 100, scoring.cutoffs, MAX_PROFILE_CUTOFFS);
    return cli_finish(&call, evaluate_profiles(&scoring, &call.error));
}

static int reads_main(int argc, char **argv) {
    ReadScoring scoring = {.precision = -1};
    const char *rank = NULL, *thresholds = NULL;
    const Option options[] = {
        {"model", 0, "MODEL", "the model that made the calls", .text = &scoring.model, .required = true},
        {"truth", 0, "TABLE", "read_id, taxon and optionally lineage (default: ids begin \"Genus_species|\")",
         .text = &scoring.truth},
        {"rank", 0, "RANK", "score only this rank", .text = &rank},
        {"thresholds", 0, "T,T,...", "the thresholds to score (default 0 to 0.9 in tenths, 0.95, 0.99)",
         .text = &thresholds},
        {"precision", 0, "P", "instead, find the lowest threshold that reaches this precision",
         .real = &scoring.precision, .max = 1},
        {0}};
    const Command command = {
        .name = "diadem evaluate reads",
        .arguments = "[CALLS]",
        .about = "Scores read calls at each rank and threshold. Precision is right calls over calls at that rank or\n"
                 "below; recall is right calls over all reads. To see every threshold, classify with --threshold 0.",
        .example = "diadem evaluate reads --model gut.model --rank species --precision 0.95 calls.tsv",
        .max_arguments = 1,
        .options = options};
    Call call = cli_parse(&command, argc, argv);
    if (thresholds && scoring.precision >= 0)
        cli_refuse(&call, "give --thresholds or --precision, not both");
    scoring.rank = rank ? 1 + cli_choice(&call, "rank", rank, RANK_NAMES + 1) : -1;
    scoring.threshold_count =
        cli_numbers(&call, "thresholds", thresholds ? thresholds : "0,.1,.2,.3,.4,.5,.6,.7,.8,.9,.95,.99", 0, 1,
                    scoring.thresholds, MAX_THRESHOLDS);
    scoring.calls = cli_input(&call, 0);
    scoring.run = call.run;
    return cli_finish(&call, evaluate_reads(&scoring, &call.error));
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"contigs", "precision, recall and F1 of contig calls, and their confusion matrix", contigs_main},
        {"profiles", "L2 distance of abundances, and precision and recall of the taxa", profiles_main},
        {"reads", "precision and recall of read calls, by rank and threshold", reads_main},
        {0},
    };
    return cli_dispatch("diadem evaluate", "Scores results against the truth.", commands, argc, argv);
}
