#include "lib/taxa/split_reads.h"

#include <stdlib.h>

#include "lib/io/guard.h"
#include "lib/io/mates.h"
#include "lib/io/pairs.h"
#include "lib/taxa/call_table.h"

enum { BATCH_BYTES = 1 << 20, LONGEST_ID_SHOWN = 200 };

/* As people type names: in any letter case, with '_' for a space, and with or without a prefix such as "g__". */
static bool is_named(const Taxon *taxon, const char *typed) {
    const char *prefix = taxon->rank >= RANK_DOMAIN && taxon->rank <= RANK_STRAIN ? rank_prefix(taxon->rank) : "";
    const char *name = taxon->rank == RANK_ROOT ? RANK_NAMES[RANK_ROOT] : taxon->name;
    if (strncmp(typed, prefix, strlen(prefix)) == 0)
        typed += strlen(prefix);
    return same_name(name, typed);
}

/* Sets wanted[] to `value` for the named clade. Namesakes are one clade if they nest, as a phylum and its class can. */
static int mark_clade(const Taxonomy *taxonomy, const char *name, bool value, bool *wanted, Error *error) {
    int clade = -1;
    for (int t = 0; t < (int)taxonomy->taxon_count; t++) {
        if (!is_named(&taxonomy->taxa[t], name))
            continue;
        if (clade >= 0 && !taxon_within(taxonomy, t, clade))
            return error_set(error, "\"%s\" is both a %s and a %s in the model; put its rank in front, as in g__Name",
                             name, RANK_NAMES[taxonomy->taxa[clade].rank], RANK_NAMES[taxonomy->taxa[t].rank]);
        clade = clade < 0 ? t : clade;
    }
    if (clade < 0)
        return error_set(error, "the model has no taxon \"%s\"", name);
    for (int t = clade; t < (clade == ROOT_TAXON ? 1 : taxonomy->taxa[clade].end); t++)
        wanted[t] = value;
    return 0;
}

static int choose_taxa(const ReadSplit *split, const Taxonomy *taxonomy, bool *wanted, Error *error) {
    for (size_t t = 0; t < taxonomy->taxon_count; t++)
        wanted[t] = split->keep.count == 0;
    for (size_t i = 0; i < split->keep.count; i++)
        if (mark_clade(taxonomy, split->keep.items[i], true, wanted, error) < 0)
            return -1;
    for (size_t i = 0; i < split->remove.count; i++)
        if (mark_clade(taxonomy, split->remove.items[i], false, wanted, error) < 0)
            return -1;
    return 0;
}

typedef struct {
    const ReadSplit *split;
    bool *wanted; /* by taxon */
    CallReader *calls;
    PairReader *reads;
    Output *outputs[2];
    Buffer texts[2];
    size_t total, written;
} ReadCopy;

static int take_pair(ReadCopy *job, const ReadPair *pair, Error *error) {
    const char *id = NULL, *header = pair->mates->header;
    const int shown = (int)min_size(pair->id_length, LONGEST_ID_SHOWN);
    ReadCall call;
    int got = call_reader_next(job->calls, &id, &call, error);
    if (got < 0)
        return -1;
    job->total++;
    if (got == 0 || strlen(id) != pair->id_length || memcmp(id, header, pair->id_length) != 0)
        return error_set(error,
                         "%s: row %zu is not that of read \"%.*s\"; is it the table of these reads, in their order?",
                         input_display_name(job->split->calls), job->total, shown, header);
    if (job->outputs[1] && pair->mate_count == 1)
        return error_set(error, "%s: read %zu (\"%.*s\") has no mate for --mates-output",
                         input_display_name(job->split->reads[0]), job->total, shown, header);
    if (!job->wanted[call.taxon])
        return 0;
    job->written++;
    if (pair->mate_count == 2 && !job->outputs[1])
        mates_format_interleaved(pair->mates, pair->id_length, job->texts);
    else
        for (size_t mate = 0; mate < pair->mate_count; mate++)
            sequence_format(&pair->mates[mate], &job->texts[mate]);
    return 0;
}

static int copy_batch(void *context, const PairBatch *batch, Error *error) {
    ReadCopy *job = context;
    int status = 0;
    for (size_t i = 0; i < batch->count && status == 0; i++)
        status = take_pair(job, &batch->pairs[i], error);
    for (size_t i = 0; i < 2 && job->outputs[i] && status == 0; i++)
        status = output_drain(job->outputs[i], &job->texts[i], error);
    return status;
}

static int copy_reads(ReadCopy *job, Error *error) {
    int status = pairs_each(job->reads, BATCH_BYTES, copy_batch, job, error);
    const char *id = NULL;
    ReadCall call;
    if (status == 0 && (status = call_reader_next(job->calls, &id, &call, error)) > 0)
        return error_set(error, "%s: has a row for \"%s\" after the last read; is it the table of these reads?",
                         input_display_name(job->split->calls), id);
    return status;
}

static int open_files(ReadCopy *job, const Taxonomy *taxonomy, Error *error) {
    const ReadSplit *split = job->split;
    if (choose_taxa(split, taxonomy, job->wanted, error) < 0)
        return -1;
    if (!(job->calls = call_reader_open(split->calls, taxonomy, error)))
        return -1;
    if (!(job->reads = pairs_open(split->reads[0], split->reads[1], error)))
        return -1;
    for (size_t i = 0; i < 2; i++)
        if (split->outputs[i] && !(job->outputs[i] = output_open(split->outputs[i], error)))
            return -1;
    return 0;
}

int split_reads(const ReadSplit *split, size_t *total, size_t *written, Error *error) {
    Taxonomy *taxonomy = taxonomy_load_path(split->model, error);
    if (!taxonomy)
        return -1;
    ReadCopy job = {.split = split, .wanted = allocate(taxonomy->taxon_count, sizeof(bool))};
    int status = open_files(&job, taxonomy, error);
    if (status == 0)
        status = copy_reads(&job, error);
    if (status == 0)
        status = output_commit_all(job.outputs, 2, error);
    for (size_t i = 0; i < 2; i++) {
        output_free(job.outputs[i]);
        buffer_free(&job.texts[i]);
    }
    pairs_close(job.reads);
    call_reader_close(job.calls);
    free(job.wanted);
    taxonomy_free(taxonomy);
    *total = job.total;
    *written = job.written;
    return status;
}
