#include "tools/evaluate/reads.h"

#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/io/guard.h"
#include "lib/taxa/call_table.h"
#include "lib/taxa/read_truth.h"

enum { MAX_THRESHOLDS = 1000 };

typedef struct {
    const char *model, *truth;
    int rank;         /* or -1 for all of the model's */
    double precision; /* to find the threshold for, or -1 */
    double thresholds[MAX_THRESHOLDS];
    size_t threshold_count;
} Settings;

typedef struct {
    uint64_t calls, right;
} Count;

typedef struct {
    uint64_t reads, known;                         /* known: the source lies in one of the model's taxa */
    int lowest;                                    /* the least confidence of any call, in steps */
    Count above[RANK_COUNT][CONFIDENCE_STEPS + 1]; /* the calls whose confidence exceeds so many steps */
} Tally;

/* A call is also a call of each of its ancestors. It is entered under the highest threshold that it passes. */
static void count_call(const Taxonomy *taxonomy, const ReadCall *call, int source, Tally *tally) {
    tally->reads++;
    tally->known += source != ROOT_TAXON;
    for (int taxon = call->taxon; taxon != ROOT_TAXON; taxon = taxonomy->taxa[taxon].parent) {
        const Rank rank = taxonomy->taxa[taxon].rank;
        const int steps = confidence_steps(call->confidence[rank]);
        if (steps == 0)
            continue;
        tally->above[rank][steps - 1].calls++;
        tally->above[rank][steps - 1].right += taxon_within(taxonomy, source, taxon);
        tally->lowest = steps < tally->lowest ? steps : tally->lowest;
    }
}

static int count_calls(const char *path, const Taxonomy *taxonomy, ReadTruth *truth, Tally *tally, Error *error) {
    CallReader *reader = call_reader_open(path, taxonomy, error);
    if (!reader)
        return -1;
    const char *id = NULL;
    ReadCall call;
    int got = 0;
    tally->lowest = CONFIDENCE_STEPS;
    while ((got = call_reader_next(reader, &id, &call, error)) > 0) {
        const int source = read_truth_find(truth, id, error);
        if (source < 0) {
            got = error_set(error, "%s: %s", input_display_name(path), error->message);
            break;
        }
        count_call(taxonomy, &call, source, tally);
    }
    call_reader_close(reader);
    for (Rank rank = RANK_DOMAIN; rank < RANK_COUNT; rank++)
        for (Count *count = &tally->above[rank][CONFIDENCE_STEPS]; count > tally->above[rank]; count--)
            count[-1] = (Count){count[-1].calls + count->calls, count[-1].right + count->right};
    return got;
}

static void format_share(uint64_t part, uint64_t whole, Buffer *text) {
    if (whole)
        buffer_format(text, "\t%.4f", (double)part / (double)whole);
    else
        buffer_text(text, "\tNA");
}

static void format_row(const Tally *tally, Rank rank, int threshold, Buffer *text) {
    const Count count = tally->above[rank][threshold];
    buffer_format(text, "%s\t%.4f\t%llu\t%llu\t%llu", RANK_NAMES[rank], (double)threshold / CONFIDENCE_STEPS,
                  (unsigned long long)tally->reads, (unsigned long long)count.calls, (unsigned long long)count.right);
    format_share(count.right, count.calls, text);
    format_share(count.right, tally->reads, text);
    buffer_char(text, '\n');
}

/* The table says nothing of thresholds below the one that it was made with, so the search starts at its weakest call.
 */
static void format_lowest(const Tally *tally, Rank rank, double precision, Buffer *text) {
    for (int threshold = tally->lowest - 1; threshold < CONFIDENCE_STEPS; threshold++) {
        const Count count = tally->above[rank][threshold];
        if (count.calls && (double)count.right / (double)count.calls >= precision) {
            format_row(tally, rank, threshold, text);
            return;
        }
    }
    buffer_format(text, "%s\tNA\t%llu\tNA\tNA\tNA\tNA\n", RANK_NAMES[rank], (unsigned long long)tally->reads);
}

static int write_scores(const char *path, const Settings *settings, const Taxonomy *taxonomy, const Tally *tally,
                        Error *error) {
    Buffer text = {0};
    buffer_text(&text, "rank\tthreshold\treads\tcalls\tright\tprecision\trecall\n");
    for (Rank rank = RANK_HOST; rank > RANK_ROOT; rank--) {
        if (!taxonomy->has_rank[rank] || (settings->rank >= 0 && (int)rank != settings->rank))
            continue;
        if (settings->precision >= 0)
            format_lowest(tally, rank, settings->precision, &text);
        for (size_t i = 0; settings->precision < 0 && i < settings->threshold_count; i++)
            format_row(tally, rank, confidence_steps((float)settings->thresholds[i]), &text);
    }
    int status = output_save(path, &text, error);
    buffer_free(&text);
    return status;
}

static int score(const Call *call, const Settings *settings, const Taxonomy *taxonomy, Error *error) {
    if (settings->rank >= 0 && !taxonomy->has_rank[settings->rank])
        return error_set(error, "%s: the model has no taxa of rank %s", settings->model, RANK_NAMES[settings->rank]);
    ReadTruth *truth = read_truth_open(settings->truth, taxonomy, error);
    if (!truth)
        return -1;
    Tally *tally = allocate(1, sizeof *tally);
    int status = count_calls(cli_input(call, 0), taxonomy, truth, tally, error);
    tally->reads += read_truth_unused(truth);
    if (status == 0)
        status = write_scores(call->output, settings, taxonomy, tally, error);
    if (status == 0 && read_truth_unused(truth))
        cli_note(call, "%zu reads of %s have no row among the calls, and count as missed", read_truth_unused(truth),
                 settings->truth);
    if (status == 0)
        cli_done(call, "%llu reads, %llu of them from taxa of the model", (unsigned long long)tally->reads,
                 (unsigned long long)tally->known);
    free(tally);
    read_truth_close(truth);
    return status;
}

int evaluate_reads_main(int argc, char **argv) {
    Settings settings = {.precision = -1};
    const char *rank = NULL, *thresholds = NULL;
    const Option options[] = {
        {"model", 0, "MODEL", "the model that made the calls", .text = &settings.model, .required = true},
        {"truth", 0, "TABLE", "read_id, taxon and optionally lineage (default: ids begin \"Genus_species|\")",
         .text = &settings.truth},
        {"rank", 0, "RANK", "score only this rank", .text = &rank},
        {"thresholds", 0, "T,T,...", "the thresholds to score (default 0 to 0.9 in tenths, 0.95, 0.99)",
         .text = &thresholds},
        {"precision", 0, "P", "instead, find the lowest threshold that reaches this precision",
         .real = &settings.precision, .max = 1},
        {0}};
    const Command command = {
        .name = "diadem evaluate reads",
        .arguments = "[CALLS]",
        .about = "Scores read calls at each rank and threshold. Precision is right calls over calls at that rank or\n"
                 "below; recall is right calls over all reads. To see every threshold, classify with --threshold 0.",
        .example = "diadem evaluate reads --model gut.model --rank species --precision 0.95 calls.tsv",
        .max_arguments = 1,
        .options = options};
    const Call call = cli_parse(&command, argc, argv);
    if (thresholds && settings.precision >= 0)
        cli_refuse(&call, "give --thresholds or --precision, not both");
    settings.rank = rank ? 1 + cli_choice(&call, "rank", rank, RANK_NAMES + 1) : -1;
    settings.threshold_count =
        cli_numbers(&call, "thresholds", thresholds ? thresholds : "0,.1,.2,.3,.4,.5,.6,.7,.8,.9,.95,.99", 0, 1,
                    settings.thresholds, MAX_THRESHOLDS);
    Error error;
    Taxonomy *taxonomy = taxonomy_load_path(settings.model, &error);
    int status = taxonomy ? score(&call, &settings, taxonomy, &error) : -1;
    taxonomy_free(taxonomy);
    return cli_exit_status(&call, status, &error);
}
