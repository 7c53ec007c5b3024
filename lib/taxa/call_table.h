/* The table of read calls: read_id, taxon, rank, confidence; then genus_confidence, family_confidence and so on, for
 * each of the model's ranks but its deepest (empty where the call has no such rank); seed; and either the columns of a
 * ReadPlace or, if asked for, a probability for each label. An unclassified read has "unclassified" as its taxon and
 * rank, and confidence 0. */
#ifndef DIADEM_TAXA_CALL_TABLE_H
#define DIADEM_TAXA_CALL_TABLE_H

#include "lib/base/threads.h"
#include "lib/taxa/coverage.h"

enum { PLACE_COUNT = 6 };
extern const char *const PLACE_HEADINGS[PLACE_COUNT];

/* Only read after it is made, so threads may share it. It borrows the taxonomy. */
typedef struct CallWriter CallWriter;

typedef enum { CALLS_ALONE, WITH_PLACES, WITH_PROBABILITIES } CallColumns;

CallWriter *call_writer_create(const Taxonomy *taxonomy, CallColumns last_columns);
void call_writer_free(CallWriter *writer);
void call_writer_header(const CallWriter *writer, Buffer *text);

/* Appends a row. probabilities has one value for each label, and is ignored unless the writer was made with them. */
void call_writer_row(const CallWriter *writer, const char *id, size_t id_length, const ReadCall *call,
                     const float *probabilities, Buffer *text);

/* Reads a table that was written with this taxonomy; tables joined by `cat` are one table. */
typedef struct CallReader CallReader;

CallReader *call_reader_open(const char *path, const Taxonomy *taxonomy, Error *error);
void call_reader_close(CallReader *reader);

/* Makes the reader give places, checked against the list, which it borrows. Returns whether the table has any. */
bool call_reader_take_places(CallReader *reader, const GenomeList *genomes);

/* Returns 1 and the next call, 0 at the end, or -1. *id is valid until the next one. */
MUST_CHECK int call_reader_next(CallReader *reader, const char **id, ReadCall *call, Error *error);

/* Passes all the remaining calls to visit, in no fixed order. `worker` is below the pool's size, and no two running
 * visits have the same. */
typedef void CallVisitor(void *context, ReadCall *call, int worker);
MUST_CHECK int call_reader_visit(CallReader *reader, Pool *pool, CallVisitor *visit, void *context, Error *error);

#endif
