#include "lib/contigs/clean.h"

#include <math.h>

#include "lib/io/output.h"

int cleaner_open(Cleaner *cleaner, const CleanOptions *options, Error *error) {
    *cleaner = (Cleaner){.options = options, .calls = call_finder_open(options->calls, options->regions, true, error)};
    return cleaner->calls ? 0 : -1;
}

void cleaner_close(Cleaner *cleaner) {
    call_finder_close(cleaner->calls);
    buffer_free(&cleaner->kept);
    buffer_free(&cleaner->removed);
    buffer_free(&cleaner->parts);
}

static bool is_unwanted(const CleanOptions *options, ContigClass organism, ContigClass class) {
    return (options->remove & class_bit(class)) ||
           (is_foreign_to(class, organism) && !(options->keep & class_bit(class)));
}

/* How sure it is that the contig is unwanted, outside its regions. To a eukaryote, doubt between bacteria and archaea
 * is no doubt. */
static double rest_probability(const CleanOptions *options, ContigClass organism, const ContigCall *call,
                               const Region *regions) {
    double sum = 0;
    for (size_t output = 0; output < FIRST_OUTPUTS; output++)
        sum += is_unwanted(options, organism, stage_output_class(1, output)) ? call->first_outputs[output] : 0;
    double bases = (double)call->length, unwanted = bases * fmax(sum, final_probability(call));
    for (uint32_t i = 0; i < call->region_count; i++) {
        const double length = (double)span_length(regions[i].span);
        bases -= length;
        unwanted -= is_unwanted(options, organism, regions[i].class) ? length : 0;
    }
    return call->region_count ? fmax(0, unwanted / fmax(1, bases)) : fmax(sum, final_probability(call));
}

/* A prophage is part of the genome that it lies in, and shares its fate. */
static bool is_prophage(const CleanOptions *options, const ContigCall *call, const Region *region) {
    return region->class == CLASS_VIRUS && class_within(final_class(call), CLASS_PROKARYA) &&
           !((options->remove | options->keep) & class_bit(CLASS_VIRUS));
}

typedef struct {
    Span span;
    bool is_removed;
} ContigPart;

static void add_part(Buffer *parts, Span span, bool is_removed) {
    ContigPart *last = parts->length ? (ContigPart *)(parts->data + parts->length) - 1 : NULL;
    if (last && (last->is_removed == is_removed || span_length(span) == 0))
        last->span.end = span.end;
    else if (span_length(span))
        buffer_append(parts, &(ContigPart){span, is_removed}, sizeof *last);
}

/* Returns whether what lies outside the regions is removed. */
static bool list_parts(Cleaner *cleaner, ContigClass organism, const ContigCall *call, const Region *regions) {
    const CleanOptions *options = cleaner->options;
    const ContigClass class = final_class(call);
    const bool rest = (options->remove & class_bit(class)) ||
                      (is_unwanted(options, organism, class) &&
                       rest_probability(options, organism, call, regions) >= options->confidence);
    size_t done = 0;
    cleaner->parts.length = 0;
    for (uint32_t i = 0; i < call->region_count; done = regions[i++].span.end) {
        add_part(&cleaner->parts, (Span){done, regions[i].span.start}, rest);
        const bool goes =
            is_prophage(options, call, &regions[i]) ? rest : is_unwanted(options, organism, regions[i].class);
        add_part(&cleaner->parts, regions[i].span, goes);
    }
    add_part(&cleaner->parts, (Span){done, call->length}, rest);
    return rest;
}

/* Named as samtools names a part. The rest of the header is left out, since it may give the whole's length. */
static void format_part(const Sequence *contig, Span span, Buffer *text) {
    buffer_char(text, '>');
    buffer_append(text, contig->header, contig->name_length);
    buffer_format(text, ":%zu-%zu\n", span.start + 1, span.end);
    buffer_append(text, contig->bases + span.start, span_length(span));
    buffer_char(text, '\n');
}

static void format_parts(Cleaner *cleaner, const Sequence *contig) {
    if (cleaner->options->masks)
        sequence_format_fasta(contig, &cleaner->kept);
    const ContigPart *parts = (const ContigPart *)cleaner->parts.data;
    for (const ContigPart *part = parts; part < parts + cleaner->parts.length / sizeof *parts; part++) {
        if (part->is_removed || !cleaner->options->masks)
            format_part(contig, part->span, part->is_removed ? &cleaner->removed : &cleaner->kept);
        if (!part->is_removed)
            continue;
        if (cleaner->options->masks)
            memset(cleaner->kept.data + cleaner->kept.length - 1 - contig->length + part->span.start, 'N',
                   span_length(part->span));
        cleaner->counts.removed_stretches++;
        cleaner->counts.removed_bases += span_length(part->span);
    }
}

int cleaner_add(Cleaner *cleaner, const Sequence *contig, ContigClass organism, Error *error) {
    ContigCall call;
    const Region *regions = NULL;
    if (call_finder_find(cleaner->calls, contig, &call, &regions, error) < 0)
        return -1;
    CleanCounts *counts = &cleaner->counts;
    counts->contigs++;
    counts->bases += contig->length;
    bool removes = list_parts(cleaner, organism, &call, regions);
    if (cleaner->parts.length > sizeof(ContigPart)) {
        format_parts(cleaner, contig);
        return 0;
    }
    if (cleaner->parts.length)
        removes = ((const ContigPart *)cleaner->parts.data)->is_removed;
    if (call.mixing == MIXING_FOUND && !cleaner->options->regions)
        counts->mixed_whole++;
    sequence_format_fasta(contig, removes ? &cleaner->removed : &cleaner->kept);
    counts->removed_contigs += removes;
    counts->removed_bases += removes ? contig->length : 0;
    return 0;
}

typedef struct {
    Cleaner cleaner;
    ContigClass organism;
    Output *outputs[2];
} AssemblyCleaning;

static int clean_contig(void *context, const Sequence *contig, Error *error) {
    AssemblyCleaning *run = context;
    if (cleaner_add(&run->cleaner, contig, run->organism, error) < 0 ||
        output_drain(run->outputs[0], &run->cleaner.kept, error) < 0)
        return -1;
    return output_drain(run->outputs[1], &run->cleaner.removed, error);
}

int clean_assembly(const CleanOptions *options, ContigClass organism, const char *const paths[2], CleanCounts *counts,
                   Error *error) {
    AssemblyCleaning run = {.organism = organism};
    SequenceReader *contigs = sequences_open(options->contigs, error);
    int status = contigs ? cleaner_open(&run.cleaner, options, error) : -1;
    for (size_t i = 0; i < 2 && status == 0; i++)
        status = (run.outputs[i] = output_open(paths[i], error)) ? 0 : -1;
    if (status == 0)
        status = sequences_each(contigs, clean_contig, &run, error);
    if (status == 0)
        status = call_finder_finish(run.cleaner.calls, contigs, error);
    if (status == 0)
        status = output_commit_all(run.outputs, 2, error);
    *counts = run.cleaner.counts;
    output_free(run.outputs[0]);
    output_free(run.outputs[1]);
    cleaner_close(&run.cleaner);
    sequences_close(contigs);
    return status;
}
