#include "lib/taxa/reference_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* "./" keeps a path from being read as a comment or a formula. */
static void append_path(const char *path, Buffer *text) {
    const bool is_quoted = strchr(path, '"') != NULL;
    buffer_text(text, is_quoted ? "\"" : "");
    buffer_text(text, strchr("=+-@# ", *path) ? "./" : "");
    for (; *path; path++)
        buffer_append(text, *path == '"' ? "\"\"" : path, *path == '"' ? 2 : 1);
    buffer_text(text, is_quoted ? "\"" : "");
}

void reference_format(const Reference *reference, const Taxonomy *taxonomy, Buffer *text) {
    buffer_text(text, "genome\tlabel\tlineage\ttaxid\tlineage_taxids\tbyte_range\n");
    for (const Genome *genome = reference->genomes; genome < reference->genomes + reference->count; genome++) {
        const Label *label = &taxonomy->labels[genome->label];
        append_path(genome->path, text);
        buffer_format(text, "\t%s\t", label->name);
        lineage_format(&label->lineage, text);
        buffer_char(text, '\t');
        if (label->taxid)
            buffer_unsigned(text, label->taxid);
        buffer_char(text, '\t');
        lineage_format_taxids(&label->lineage, text);
        buffer_char(text, '\t');
        if (genome->range.end)
            buffer_format(text, "%" PRIu64 "-%" PRIu64, genome->range.start, genome->range.end);
        buffer_char(text, '\n');
    }
}

void reference_resolve_paths(Reference *reference) {
    char *working = getcwd(NULL, 0);
    for (Genome *genome = reference->genomes; working && genome < reference->genomes + reference->count; genome++)
        if (genome->path[0] != '/') {
            char *given = genome->path;
            genome->path = text_printf("%s/%s", working, given + (strncmp(given, "./", 2) == 0 ? 2 : 0));
            free(given);
        }
    free(working);
}
