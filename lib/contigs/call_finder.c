#include "lib/contigs/call_finder.h"

#include <stdlib.h>

#include "lib/base/names.h"

struct CallFinder {
    ContigTable calls;
    RegionTable *regions;
    bool by_id, makes_certain;
    Names ids;   /* a value says whether the row was used */
    Buffer held; /* their calls */
};

CallFinder *call_finder_open(const char *calls, const char *regions, bool with_probabilities, Error *error) {
    CallFinder *finder = allocate(1, sizeof *finder);
    if (contig_table_open(&finder->calls, calls, TABLE_OF_CALLS, error) < 0 ||
        (regions && !(finder->regions = region_table_read(regions, error)))) {
        call_finder_close(finder);
        return NULL;
    }
    finder->makes_certain = with_probabilities && !finder->calls.has_probabilities;
    finder->calls.has_probabilities &= with_probabilities;
    return finder;
}

void call_finder_close(CallFinder *finder) {
    if (!finder)
        return;
    table_close(finder->calls.table);
    region_table_free(finder->regions);
    names_free(&finder->ids);
    buffer_free(&finder->held);
    free(finder);
}

bool contig_has_id(const Sequence *contig, const char *id) {
    return strlen(id) == contig->name_length && memcmp(id, contig->header, contig->name_length) == 0;
}

static int hold_rest(CallFinder *finder, ContigCall *call, int got, Error *error) {
    finder->by_id = true;
    for (; got > 0; got = contig_table_next(&finder->calls, call, error)) {
        bool is_new = false;
        names_add(&finder->ids, call->id, &is_new);
        if (!is_new)
            return table_error(finder->calls.table, error,
                               "duplicate id \"%s\"; ids must be unique unless the rows are in the contigs' order",
                               call->id);
        buffer_append(&finder->held, call, sizeof *call);
    }
    return got;
}

static int find_row(CallFinder *finder, const Sequence *contig, ContigCall *call, Error *error) {
    if (!finder->by_id) {
        const int got = contig_table_next(&finder->calls, call, error);
        if (got > 0 && contig_has_id(contig, call->id))
            return 0;
        if (hold_rest(finder, call, got, error) < 0)
            return -1;
    }
    const int row = names_find_part(&finder->ids, contig->header, contig->name_length);
    if (row < 0 || finder->ids.values[row])
        return error_set(error, "%s: has no row for contig \"%.*s\"%s", table_name(finder->calls.table),
                         (int)contig->name_length, contig->header,
                         row < 0 ? "; is it the table of these contigs?" : ", whose id is a duplicate");
    finder->ids.values[row] = true;
    *call = ((const ContigCall *)finder->held.data)[row];
    return 0;
}

static void make_certain(ContigCall *call) {
    const ContigClass first = call->first == CLASS_PROKARYA ? CLASS_BACTERIA : call->first;
    for (size_t output = 0; output < FIRST_OUTPUTS; output++)
        call->first_outputs[output] = stage_output_class(1, output) == first ? 1 : 0;
    for (size_t output = 0; output < SECOND_OUTPUTS; output++)
        call->second_outputs[output] = stage_output_class(2, output) == call->second ? 1 : 0;
}

int call_finder_find(CallFinder *finder, const Sequence *contig, ContigCall *call, const Region **regions,
                     Error *error) {
    if (find_row(finder, contig, call, error) < 0)
        return -1;
    if (finder->calls.length >= 0 && call->length != contig->length)
        return error_set(error, "%s: \"%.*s\" has %zu bases here, but %zu among the contigs",
                         table_name(finder->calls.table), (int)contig->name_length, contig->header, call->length,
                         contig->length);
    call->id = contig->header;
    call->id_length = contig->name_length;
    call->length = contig->length;
    if (finder->makes_certain)
        make_certain(call);
    const ssize_t count = region_table_take(finder->regions, contig, regions, error);
    call->region_count = count > 0 ? (uint32_t)count : 0;
    call->mixing = count > 0 ? MIXING_FOUND : call->mixing;
    return count < 0 ? -1 : 0;
}

int refuse_spare_row(const Table *table, const char *id, const SequenceReader *contigs, Error *error) {
    return error_set(error, "%s: has a row for \"%s\", which is not in %s", table_name(table), id,
                     sequences_name(contigs));
}

int call_finder_finish(CallFinder *finder, const SequenceReader *contigs, Error *error) {
    for (size_t row = 0; row < finder->ids.count; row++)
        if (!finder->ids.values[row])
            return refuse_spare_row(finder->calls.table, finder->ids.texts[row], contigs, error);
    ContigCall call;
    const int got = contig_table_next(&finder->calls, &call, error);
    if (got != 0)
        return got < 0 ? -1 : refuse_spare_row(finder->calls.table, call.id, contigs, error);
    return region_table_finish(finder->regions, error);
}
