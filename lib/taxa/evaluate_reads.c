#include "lib/taxa/evaluate.h"

#include <stdlib.h>

#include "lib/io/guard.h"
#include "lib/taxa/call_table.h"
#include "lib/taxa/read_truth.h"

typedef struct {
    uint64_t calls, right;
} CallCounts;

typedef struct {
    uint64_t reads, known;                              /* known: the source lies in one of the model's taxa */
    int lowest;                                         /* the least confidence of any call, in steps */
    CallCounts above[RANK_COUNT][CONFIDENCE_STEPS + 1]; /* the calls whose confidence exceeds so many steps */
} ReadScores;

/* A call is also a call of each of its ancestors. It is entered under the highest threshold that it passes. */
static void count_call(const Taxonomy *taxonomy, const ReadCall *call, int source, ReadScores *scores) {
    scores->reads++;
    scores->known += source != ROOT_TAXON;
    for (int taxon = call->taxon; taxon != ROOT_TAXON; taxon = taxonomy->taxa[taxon].parent) {
        const Rank rank = taxonomy->taxa[taxon].rank;
        const int steps = confidence_steps(call->confidence[rank]);
        if (steps == 0)
            continue;
        scores->above[rank][steps - 1].calls++;
        scores->above[rank][steps - 1].right += taxon_within(taxonomy, source, taxon);
        scores->lowest = steps < scores->lowest ? steps : scores->lowest;
    }
}

static int count_calls(const char *path, const Taxonomy *taxonomy, ReadTruth *truth, ReadScores *scores, Error *error) {
    CallReader *reader = call_reader_open(path, taxonomy, error);
    if (!reader)
        return -1;
    const char *id = NULL;
    ReadCall call;
    int got = 0;
    scores->lowest = CONFIDENCE_STEPS;
    while ((got = call_reader_next(reader, &id, &call, error)) > 0) {
        const int source = read_truth_find(truth, id, error);
        if (source < 0) {
            got = error_set(error, "%s: %s", input_display_name(path), error->message);
            break;
        }
        count_call(taxonomy, &call, source, scores);
    }
    call_reader_close(reader);
    for (Rank rank = RANK_DOMAIN; rank < RANK_COUNT; rank++)
        for (CallCounts *count = &scores->above[rank][CONFIDENCE_STEPS]; count > scores->above[rank]; count--)
            count[-1] = (CallCounts){count[-1].calls + count->calls, count[-1].right + count->right};
    return got;
}

static void format_row(const ReadScores *scores, Rank rank, int threshold, Buffer *text) {
    const CallCounts count = scores->above[rank][threshold];
    buffer_format(text, "%s\t%.4f\t%llu\t%llu\t%llu", RANK_NAMES[rank], (double)threshold / CONFIDENCE_STEPS,
                  (unsigned long long)scores->reads, (unsigned long long)count.calls, (unsigned long long)count.right);
    buffer_ratio_cell(text, count.right, count.calls, 4, "NA");
    buffer_ratio_cell(text, count.right, scores->reads, 4, "NA");
    buffer_char(text, '\n');
}

/* The table says nothing of thresholds below the one that it was made with, so the search starts at its weakest call.
 */
static void format_lowest(const ReadScores *scores, Rank rank, double precision, Buffer *text) {
    for (int threshold = scores->lowest - 1; threshold < CONFIDENCE_STEPS; threshold++) {
        const CallCounts count = scores->above[rank][threshold];
        if (count.calls && (double)count.right / (double)count.calls >= precision) {
            format_row(scores, rank, threshold, text);
            return;
        }
    }
    buffer_format(text, "%s\tNA\t%llu\tNA\tNA\tNA\tNA\n", RANK_NAMES[rank], (unsigned long long)scores->reads);
}

static int write_scores(const ReadScoring *options, const Taxonomy *taxonomy, const ReadScores *scores, Error *error) {
    Buffer text = {0};
    buffer_text(&text, "rank\tthreshold\treads\tcalls\tright\tprecision\trecall\n");
    for (Rank rank = RANK_HOST; rank > RANK_ROOT; rank--) {
        if (!taxonomy->has_rank[rank] || (options->rank >= 0 && (int)rank != options->rank))
            continue;
        if (options->precision >= 0)
            format_lowest(scores, rank, options->precision, &text);
        for (size_t i = 0; options->precision < 0 && i < options->threshold_count; i++)
            format_row(scores, rank, confidence_steps((float)options->thresholds[i]), &text);
    }
    return output_save(&options->run.output, &text, 1, error);
}

static int score(const ReadScoring *options, const Taxonomy *taxonomy, Error *error) {
    if (options->rank >= 0 && !taxonomy->has_rank[options->rank])
        return error_set(error, "%s: the model has no taxa of rank %s", options->model, RANK_NAMES[options->rank]);
    ReadTruth *truth = read_truth_open(options->truth, taxonomy, error);
    if (!truth)
        return -1;
    ReadScores *scores = allocate(1, sizeof *scores);
    int status = count_calls(options->calls, taxonomy, truth, scores, error);
    scores->reads += read_truth_unused(truth);
    if (status == 0)
        status = write_scores(options, taxonomy, scores, error);
    if (status == 0 && read_truth_unused(truth))
        progress_note(&options->run.progress, "%zu reads of %s have no row among the calls, and count as missed",
                      read_truth_unused(truth), options->truth);
    if (status == 0)
        progress_note(&options->run.progress, "%llu reads, %llu of them from taxa of the model",
                      (unsigned long long)scores->reads, (unsigned long long)scores->known);
    free(scores);
    read_truth_close(truth);
    return status;
}

int evaluate_reads(const ReadScoring *options, Error *error) {
    Taxonomy *taxonomy = taxonomy_load_path(options->model, error);
    int status = taxonomy ? score(options, taxonomy, error) : -1;
    taxonomy_free(taxonomy);
    return status;
}
