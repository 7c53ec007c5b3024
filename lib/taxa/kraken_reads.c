#include "lib/taxa/kraken_reads.h"

#include "lib/taxa/call_table.h"

enum { WRITE_BYTES = 1 << 20 };

static int upheld_taxon(const Profile *profile, int taxon) {
    while (is_overruled(profile, taxon))
        taxon = profile->taxonomy->taxa[taxon].parent;
    return taxon;
}

/* Where Kraken2 lists its k-mers' taxa, this has the bases that aligned and those that did not. */
static void append_line(const char *id, uint32_t taxid, const ReadPlace *place, Buffer *text) {
    const uint32_t length = place->genome ? place->length : 0;
    const uint32_t aligned = taxid ? (uint32_t)(place->aligned * (float)length + 0.5F) : 0;
    buffer_text(text, taxid ? "C\t" : "U\t");
    buffer_text(text, id);
    buffer_char(text, '\t');
    buffer_unsigned(text, taxid);
    buffer_char(text, '\t');
    buffer_unsigned(text, length);
    buffer_char(text, '\t');
    if (taxid) {
        buffer_unsigned(text, taxid);
        buffer_char(text, ':');
        buffer_unsigned(text, aligned);
        buffer_char(text, ' ');
    }
    buffer_text(text, "0:");
    buffer_unsigned(text, length - min_size(aligned, length));
    buffer_char(text, '\n');
}

int write_kraken_reads(const Profile *profile, const Tally *tally, const char *calls, Output *output, Error *error) {
    CallReader *reader = call_reader_open(calls, profile->taxonomy, error);
    if (!reader)
        return -1;
    call_reader_take_places(reader, tally->genomes);
    Buffer text = {0};
    const char *id = NULL;
    ReadCall call = {0};
    int got = 0;
    while (got >= 0 && (got = call_reader_next(reader, &id, &call, error)) > 0) {
        read_call_settle(profile->taxonomy, &call, tally->threshold);
        const int taxon = upheld_taxon(profile, call.taxon);
        append_line(id, taxon == ROOT_TAXON ? 0 : profile->taxa[taxon].taxid, &call.place, &text);
        got = text.length < WRITE_BYTES ? 0 : output_drain(output, &text, error);
    }
    if (got == 0)
        got = output_drain(output, &text, error);
    buffer_free(&text);
    call_reader_close(reader);
    return got;
}
