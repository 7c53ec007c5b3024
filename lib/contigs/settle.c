#include "lib/contigs/settle.h"

#include <stdlib.h>

#include "lib/taxa/lineage.h"

#define MIXED_PART_OF_CUTOFF 0.75

/* A mixed contig's mean is shared among its parts, so the class of most of it will do; but not organelle, for which
 * stage 2 has not run. */
static ContigClass class_of_most(const ContigCall *call, double cutoff) {
    const ContigClass class = stage_call(1, call->first_outputs, MIXED_PART_OF_CUTOFF * cutoff);
    return class == CLASS_ORGANELLE ? CLASS_UNKNOWN : class;
}

static uint32_t count_apart(ContigClass class, const Region *regions, uint32_t count) {
    uint32_t apart = 0;
    for (uint32_t i = 0; i < count; i++)
        apart += !class_within(class, regions[i].class);
    return apart;
}

/* Returns the contig's class. Drops the regions which that makes ordinary, and moves the others back to *kept. A contig
 * whose only regions are of the class of most of it stays `unknown`: the rest of it is in doubt. */
static ContigClass settle_mixed(ContigCall *call, ContigClass class, double cutoff, const Region *regions,
                                Region *kept) {
    const uint32_t count = call->region_count;
    if (class == CLASS_UNKNOWN && (!count || count_apart(class_of_most(call, cutoff), regions, count)))
        class = class_of_most(call, cutoff);
    call->region_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!class_within(class, regions[i].class))
            kept[call->region_count++] = regions[i];
    if (count && !call->region_count)
        call->mixing = MIXING_NONE;
    return class;
}

static void format_regions(const Results *results, const ContigCall *call, const Region *regions, Buffer *text) {
    for (uint32_t i = 0; i < call->region_count; i++) {
        region_format(&regions[i], call, text);
        if (results->namer) {
            buffer_text(text, "\t."); /* BED's sixth column is the strand */
            named_taxon_format(regions[i].taxon, text);
        }
        buffer_char(text, '\n');
    }
}

static void format_row(const Results *results, const ContigCall *call, ContigClass class, bool is_overruled,
                       SettledBatch *settled) {
    contig_call_format(call, class, &settled->rows);
    if (results->graph)
        buffer_text(&settled->rows, is_overruled ? "\tyes" : "\tno");
    if (results->namer) {
        const NamedTaxon *taxon = (const NamedTaxon *)settled->taxa.data + settled->classes.length;
        named_taxon_format(class_within(class, CLASS_PROKARYA) ? *taxon : (NamedTaxon){0}, &settled->rows);
    }
    buffer_char(&settled->rows, '\n');
}

static void format_colour(const ContigCall *call, ContigClass class, bool is_overruled, Buffer *text) {
    buffer_append(text, call->id, call->id_length);
    buffer_format(text, ",%s,%s,%s\n", class_colour(class), class_name(class), is_overruled ? "yes" : "no");
}

void settle_contigs(const Results *results, CalledContigs batch) {
    SettledBatch *settled = batch.settled;
    settled->classes.length = 0;
    size_t found = 0, kept = 0;
    for (ContigCall *call = batch.calls; call < batch.calls + batch.count; call++) {
        ContigClass class = sample_mix_call(&results->mix, call, results->options.cutoffs[0]);
        const bool is_overruled = results->graph && graph_overrules(results->graph, call, &class);
        if (call->mixing == MIXING_FOUND) {
            const Region *regions = regions_from(batch, found);
            found += call->region_count;
            class = settle_mixed(call, class, results->options.cutoffs[0], regions, regions_from(batch, kept));
            if (results->outputs[RESULT_REGIONS])
                format_regions(results, call, regions_from(batch, kept), &settled->region_rows);
            kept += call->region_count;
        }
        if (results->outputs[RESULT_CONTIGS])
            format_row(results, call, class, is_overruled, settled);
        if (results->outputs[RESULT_COLOURS])
            format_colour(call, class, is_overruled, &settled->colour_rows);
        buffer_char(&settled->classes, (char)class);
    }
}

/* Bandage's table has no quoting that a spreadsheet would respect too. */
int check_colour_name(const Results *results, const ContigCall *call, Error *error) {
    char *name = text_printf("%.*s", (int)call->id_length, call->id);
    int status = check_cell_name(name, error);
    if (status == 0 && strpbrk(name, ",\""))
        status = error_set(error, "the name \"%s\" holds a comma or a quote", name);
    free(name);
    return status < 0 ? error_set(error, "%s: for --bandage, %s", results->input, error->message) : 0;
}
