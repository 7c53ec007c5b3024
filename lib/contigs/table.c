#include "lib/contigs/table.h"

#include <math.h>

#include "lib/base/names.h"

#define MOST_BASES 1e13 /* of a bin; a thousand such still add up exactly */

int contig_table_open(ContigTable *rows, const char *path, ContigTableKind kind, Error *error) {
    static const char *const of_calls[] = {"sequence_id", "class_fst_stage", "class_snd_stage", NULL};
    static const char *const abbreviations[] = {"org", "bac", "unk1", "arc", "euk", "vir", "pla", "unk2", "mit"};
    const char *of_stage[FIRST_OUTPUTS + 3] = {"sequence_id", "length"};
    for (size_t i = 0; kind != TABLE_OF_CALLS && i < min_size(P_VIRUS, stage_output_count(kind)); i++)
        of_stage[2 + i] = class_name(stage_output_class(kind, i));
    Table *table = rows->table = table_open_written(path, kind == TABLE_OF_CALLS ? of_calls : of_stage, error);
    if (!table)
        return -1;
    *rows = (ContigTable){table,
                          table_column(table, of_calls[0]),
                          -1,
                          -1,
                          table_column(table, "length"),
                          table_column(table, MIXED_COLUMN),
                          .has_probabilities = true};
    memset(rows->outputs, -1, sizeof rows->outputs);
    if (kind != TABLE_OF_CALLS) {
        for (size_t i = 0; i < stage_output_count(kind); i++)
            rows->outputs[(kind == TABLE_OF_STAGE_2 ? FIRST_OUTPUTS : 0) + i] =
                table_column(table, class_name(stage_output_class(kind, i)));
        return 0;
    }
    rows->first = table_column(table, of_calls[1]);
    rows->second = table_column(table, of_calls[2]);
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++)
        if ((rows->outputs[i] = table_column(table, abbreviations[i])) < 0 && i != P_VIRUS)
            rows->has_probabilities = false;
    return 0;
}

int probability_cell(const Table *table, int column, float *probability, Error *error) {
    double value = 0;
    if (table_number(table, column, &value, error) < 0)
        return -1;
    *probability = (float)value;
    return value >= 0 && value <= 1 ? 0
                                    : table_error(table, error, "%s is not a probability", table_cell(table, column));
}

int contig_length_cell(const Table *table, int column, size_t *length, Error *error) {
    double value = 0;
    if (table_number(table, column, &value, error) < 0)
        return -1;
    const char *point = strchr(table_cell(table, column), '.');
    bool parts_thousands = point && strlen(point) == strlen(".000"); /* "15.000" must not pass for 15 */
    if (value < 0 || value > MOST_BASES || value != floor(value) || parts_thousands)
        return table_error(table, error, "%s is not a number of bases", table_cell(table, column));
    *length = (size_t)value;
    return 0;
}

static int read_class(const Table *table, int column, ContigClass *class, Error *error) {
    int found = class_named(table_cell(table, column));
    if (found < 0)
        return table_error(table, error, "\"%s\" is not a class", table_cell(table, column));
    *class = (ContigClass)found;
    return 0;
}

int contig_class_cells(const Table *table, int first, int second, ContigCall *call, Error *error) {
    if (read_class(table, first, &call->first, error) < 0)
        return -1;
    return call->first == CLASS_ORGANELLE ? read_class(table, second, &call->second, error) : 0;
}

static int read_mixing(const ContigTable *rows, ContigCall *call, Error *error) {
    const char *cell = table_cell(rows->table, rows->mixed);
    const int mixing = *cell ? word_index(cell, MIXING_NAMES) : MIXING_UNTESTED;
    call->mixing = (Mixing)mixing;
    return mixing < 0 ? table_error(rows->table, error, "\"%s\" is not yes, no or n/a", cell) : 0;
}

static int read_classes(const ContigTable *rows, ContigCall *call, Error *error) {
    if (rows->first < 0) {
        int any_output = rows->outputs[0] >= 0 ? rows->outputs[0] : rows->outputs[FIRST_OUTPUTS];
        call->first = strcmp(table_cell(rows->table, any_output), NOT_APPLICABLE) == 0 ? CLASS_SHORT : CLASS_UNKNOWN;
        return 0;
    }
    return contig_class_cells(rows->table, rows->first, rows->second, call, error);
}

int contig_table_next(ContigTable *rows, ContigCall *call, Error *error) {
    int got = table_next(rows->table, error);
    if (got <= 0)
        return got;
    /* Tiara's ids are whole headers. */
    char *id = (char *)table_cell(rows->table, rows->id);
    *call = (ContigCall){.id = id, .id_length = strcspn(id, " ")};
    if (id[call->id_length])
        id[call->id_length] = '\0';
    if (read_classes(rows, call, error) < 0 || read_mixing(rows, call, error) < 0)
        return -1;
    if (rows->length >= 0 && contig_length_cell(rows->table, rows->length, &call->length, error) < 0)
        return -1;
    if (!rows->has_probabilities || call->first == CLASS_SHORT)
        return 1;
    bool has_second = rows->first < 0 || call->first == CLASS_ORGANELLE;
    for (int i = 0; i < FIRST_OUTPUTS + (has_second ? SECOND_OUTPUTS : 0); i++) {
        float *output = i < FIRST_OUTPUTS ? &call->first_outputs[i] : &call->second_outputs[i - FIRST_OUTPUTS];
        /* A segment that its neighbours have called may have none. */
        const bool is_given =
            rows->outputs[i] >= 0 &&
            (rows->first < 0 || strcmp(table_cell(rows->table, rows->outputs[i]), NOT_APPLICABLE) != 0);
        if (is_given && probability_cell(rows->table, rows->outputs[i], output, error) < 0)
            return -1;
    }
    return 1;
}
