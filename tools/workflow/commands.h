#ifndef DIADEM_WORKFLOW_COMMANDS_H
#define DIADEM_WORKFLOW_COMMANDS_H

#include <jansson.h>

#include "lib/base/error.h"

/* Scattering holds two files open for each chunk, and a process may usually have 1024. */
enum { MAX_CHUNKS = 256 };

int workflow_plan_main(int argc, char **argv);
int workflow_verify_main(int argc, char **argv);
int workflow_trimmed_main(int argc, char **argv);
int workflow_scatter_main(int argc, char **argv);
int workflow_gather_main(int argc, char **argv);
int workflow_multiqc_main(int argc, char **argv);
int workflow_explained_main(int argc, char **argv);

/* Writes ASCII, so that the reader's locale does not matter. */
MUST_CHECK int json_save(const char *path, const json_t *value, Error *error);

/* MultiQC reads names as HTML. Returns one that stays text, to free. */
char *page_text(const char *name);

/* A table of MultiQC's. Saving it takes over the headers. */
typedef struct {
    const char *id, *title, *description;
    json_t *headers, *rows;
} TablePage;

MUST_CHECK int table_page_save(const char *path, const TablePage *table, Error *error);

#endif
