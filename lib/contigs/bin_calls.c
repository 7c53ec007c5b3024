#include "lib/contigs/bin_calls.h"

#include <math.h>
#include <stdlib.h>

#include "lib/contigs/table.h"

BinCall *bin_calls_add(BinCalls *bins, const char *name) {
    bool is_new = false;
    const int number = names_add(&bins->names, name, &is_new);
    bins->calls = grow(bins->calls, &bins->capacity, bins->names.count, sizeof *bins->calls);
    return is_new ? &bins->calls[number] : NULL;
}

void bin_calls_format(const BinCalls *bins, Buffer *text) {
    buffer_text(text, "bin" CLASS_COLUMNS "\tlength\tcontigs");
    for (int c = 0; c < CLASS_COUNT; c++)
        buffer_format(text, "\t%s", class_name((ContigClass)c));
    buffer_char(text, '\n');
    for (size_t i = 0; i < bins->names.count; i++) {
        const BinCall *bin = &bins->calls[i];
        buffer_text(text, bins->names.texts[i]);
        contig_class_format(bin->class, text);
        buffer_format(text, "\t%zu\t%zu", bin->length, bin->contigs);
        for (int c = 0; c < CLASS_COUNT; c++)
            buffer_format(text, "\t%.4f", (double)bin->shares[c] / SHARE_STEPS);
        buffer_char(text, '\n');
    }
}

static int read_row(BinCalls *bins, const Table *table, Error *error) {
    const char *name = table_cell(table, table_column(table, "bin"));
    BinCall *bin = bin_calls_add(bins, name);
    if (!bin)
        return table_error(table, error, "duplicate bin \"%s\"", name);
    ContigCall call = {0};
    if (contig_class_cells(table, table_column(table, "class_fst_stage"), table_column(table, "class_snd_stage"), &call,
                           error) < 0)
        return -1;
    *bin = (BinCall){.class = final_class(&call)};
    if (contig_length_cell(table, table_column(table, "length"), &bin->length, error) < 0 ||
        contig_length_cell(table, table_column(table, "contigs"), &bin->contigs, error) < 0)
        return -1;
    for (int c = 0; c < CLASS_COUNT; c++) {
        const int column = table_column(table, class_name((ContigClass)c));
        float share = 0;
        if (column >= 0 && probability_cell(table, column, &share, error) < 0)
            return -1;
        bin->shares[c] = (int)lrintf(SHARE_STEPS * share);
    }
    return 0;
}

int bin_calls_read(BinCalls *bins, const char *path, Error *error) {
    Table *table =
        table_open_written(path, WORDS("bin", "class_fst_stage", "class_snd_stage", "length", "contigs"), error);
    int status = table ? 0 : -1;
    while (status == 0 && (status = table_next(table, error)) > 0)
        status = read_row(bins, table, error);
    table_close(table);
    return status;
}

void bin_calls_free(BinCalls *bins) {
    names_free(&bins->names);
    free(bins->calls);
}
