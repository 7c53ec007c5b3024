#include "lib/contigs/evaluate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/contigs/table.h"
#include "lib/io/output.h"

#define TRUTH_ID "sequence id|contig|contig id|id"
#define TRUTH_CLASS "class|truth|true class|label"

typedef uint64_t Confusion[CLASS_COUNT][CLASS_COUNT]; /* true class x called class */

enum { CALLED = -1 }; /* the value of an id in the truth, in place of its class, once it has been met */

typedef struct {
    ContigScoring options;
    Confusion (*counts)[MAX_LENGTHS + 2]; /* as called and by cutoff, then all lengths and each range */
} ContigScores;

static int add_truth(Names *truth, const Table *table, Error *error) {
    const char *name = table_cell(table, table_column(table, TRUTH_CLASS));
    int class = class_named(name);
    if (class < 0 || class == CLASS_SHORT)
        return table_error(table, error,
                           "\"%s\" is not one of bacteria, archaea, eukarya, mitochondrion, plastid, virus and unknown",
                           name);
    const char *header = table_cell(table, table_column(table, TRUTH_ID));
    if (!*header)
        return table_error(table, error, "the id is empty");
    bool is_new = false;
    int row = names_add_part(truth, header, strcspn(header, " "), &is_new);
    if (!is_new)
        return table_error(table, error, "duplicate id \"%s\"", truth->texts[row]);
    truth->values[row] = class;
    return 0;
}

static int read_truth(Names *truth, const char *path, Error *error) {
    Table *table = table_open(path, (const char *const[]){TRUTH_ID, TRUTH_CLASS, NULL}, error);
    int status = table ? 0 : -1;
    while (status == 0 && (status = table_next(table, error)) > 0)
        status = add_truth(truth, table, error);
    table_close(table);
    return status;
}

/* A higher cutoff withdraws calls. A lower one than the table's own cannot bring any back, since the table lacks the
 * second stage of the contigs that were not called organelle. */
static ContigClass class_at(ContigCall call, double cutoff) {
    if (call.first == CLASS_SHORT || call.first == CLASS_UNKNOWN)
        return call.first;
    ContigClass first = stage_call(1, call.first_outputs, cutoff);
    call.first = call.first == CLASS_PROKARYA && first != CLASS_UNKNOWN ? CLASS_PROKARYA : first;
    if (call.second != CLASS_UNKNOWN)
        call.second = stage_call(2, call.second_outputs, cutoff);
    return final_class(&call);
}

static void count_call(ContigScores *scores, ContigClass truth, const ContigCall *call) {
    size_t range = 0;
    while (range < scores->options.length_count && (double)call->length >= scores->options.lengths[range])
        range++;
    for (size_t i = 0; i <= scores->options.cutoff_count; i++) {
        ContigClass called = i ? class_at(*call, scores->options.cutoffs[i - 1]) : final_class(call);
        scores->counts[i][0][truth][called]++;
        if (scores->options.length_count)
            scores->counts[i][range + 1][truth][called]++;
    }
}

static int count_calls(ContigScores *scores, Names *truth, ContigTable *calls, Error *error) {
    if (!calls->has_probabilities)
        scores->options.cutoff_count = 0;
    if (calls->length < 0)
        scores->options.length_count = 0;
    ContigCall call;
    int got = 0;
    while ((got = contig_table_next(calls, &call, error)) > 0) {
        int row = names_find(truth, call.id);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it supposes that an empty set finds a name
        if (row < 0 || truth->values[row] == CALLED)
            return table_error(calls->table, error, row < 0 ? "\"%s\" is not in the truth" : "duplicate id \"%s\"",
                               call.id);
        count_call(scores, (ContigClass)truth->values[row], &call);
        truth->values[row] = CALLED;
    }
    /* Tiara leaves out short contigs; Diadem's own table must be whole. */
    for (size_t row = 0; row < truth->count && got == 0; row++) {
        if (truth->values[row] != CALLED && calls->length >= 0)
            return error_set(error, "%s: has no row for \"%s\" of the truth", table_name(calls->table),
                             truth->texts[row]);
        if (truth->values[row] != CALLED)
            count_call(scores, (ContigClass)truth->values[row], &(ContigCall){.first = CLASS_SHORT});
    }
    return got;
}

static void format_class(Confusion counts, ContigClass class, const char *prefix, Buffer *text) {
    uint64_t contigs = 0;
    uint64_t called = 0;
    uint64_t right = 0;
    for (ContigClass truth = 0; truth < CLASS_COUNT; truth++)
        for (ContigClass call = 0; call < CLASS_COUNT; call++) {
            contigs += class_within(truth, class) * counts[truth][call];
            called += class_within(call, class) * counts[truth][call];
            right += (class_within(truth, class) && class_within(call, class)) * counts[truth][call];
        }
    if (contigs + called == 0)
        return;
    buffer_format(text, "%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, prefix, class_name(class), contigs, called,
                  right);
    buffer_ratio_cell(text, right, called, 4, "n/a");
    buffer_ratio_cell(text, right, contigs, 4, "n/a");
    buffer_ratio_cell(text, 2 * right, contigs + called, 4, "n/a");
    buffer_char(text, '\n');
}

static void format_scores(const ContigScores *scores, Buffer *text) {
    buffer_text(text, "cutoff\tlength\tclass\tcontigs\tcalled\tright\tprecision\trecall\tf1\n");
    Buffer prefix = {0};
    for (size_t i = 0; i <= scores->options.cutoff_count; i++)
        for (size_t range = 0; range <= scores->options.length_count + 1; range++) {
            prefix.length = 0;
            buffer_format(&prefix, i ? "%g\t" : "called\t", i ? scores->options.cutoffs[i - 1] : 0);
            double from = range > 1 ? scores->options.lengths[range - 2] : 0;
            if (range == 0)
                buffer_text(&prefix, "all");
            else if (range <= scores->options.length_count)
                buffer_format(&prefix, "%.0f-%.0f", from, scores->options.lengths[range - 1] - 1);
            else
                buffer_format(&prefix, "%.0f+", from);
            for (ContigClass class = 0; class < CLASS_COUNT; class ++)
                if (class != CLASS_SHORT)
                    format_class(scores->counts[i][range], class, buffer_string(&prefix), text);
        }
    buffer_free(&prefix);
}

static void format_confusion(Confusion counts, Buffer *text) {
    buffer_text(text, "truth");
    for (ContigClass call = 0; call < CLASS_COUNT; call++)
        buffer_format(text, "\t%s", class_name(call));
    for (ContigClass truth = 0; truth < CLASS_COUNT; truth++) {
        if (truth == CLASS_SHORT)
            continue;
        buffer_format(text, "\n%s", class_name(truth));
        for (ContigClass call = 0; call < CLASS_COUNT; call++)
            buffer_format(text, "\t%" PRIu64, counts[truth][call]);
    }
    buffer_char(text, '\n');
}

int evaluate_contigs(const ContigScoring *options, Error *error) {
    ContigScores scores = {*options, allocate(options->cutoff_count + 1, sizeof *scores.counts)};
    Names truth = {0};
    ContigTable calls = {0};
    int status = read_truth(&truth, options->truth, error);
    if (status == 0)
        status = contig_table_open(&calls, options->calls, TABLE_OF_CALLS, error);
    if (status == 0)
        status = count_calls(&scores, &truth, &calls, error);
    if (status == 0) {
        Buffer texts[2] = {0};
        format_scores(&scores, &texts[0]);
        format_confusion(scores.counts[0][0], &texts[1]);
        status = output_save(options->paths, texts, 2, error);
    }
    table_close(calls.table);
    names_free(&truth);
    free(scores.counts);
    return status;
}
