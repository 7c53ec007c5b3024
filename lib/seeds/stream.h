/* The evidence stream, from `seeds match` to `seeds call`: each read's findings in some of a model's parts.
 * docs/formats.md has the layout. */
#ifndef DIADEM_SEEDS_STREAM_H
#define DIADEM_SEEDS_STREAM_H

#include "lib/io/framed.h"
#include "lib/seeds/model.h"

/* For the parts [first, end), from 0. Call framed_end in any case. */
MUST_CHECK int evidence_begin(FramedWriter *writer, const char *path, const SeedModel *model, size_t first, size_t end,
                              Error *error);

/* Appends the record of the molecule `index`, whose name ends with a line break. Only the stream of the first part
 * holds the names; the others are checked against it by a hash of the read. */
void evidence_add(Buffer *records, bool with_name, const char *name, const Molecules *molecules, size_t index,
                  const Findings *findings);

/* The records of the same reads in each stream. A zeroed batch is empty. */
typedef struct {
    Buffer *streams;
    size_t *offsets; /* of each stream's next record */
    size_t stream_count, read_count;
} EvidenceBatch;

typedef struct EvidenceReader EvidenceReader;

/* The streams must be this model's, and hold each of its parts once. */
EvidenceReader *evidence_open(TextList paths, const SeedModel *model, Error *error);
void evidence_close(EvidenceReader *reader);

/* Returns what Pipeline.read returns. The end is given only if all streams end there, whole. */
MUST_CHECK int evidence_read(EvidenceReader *reader, EvidenceBatch *batch, Error *error);

/* Takes the batch's next read: its name, up to a line break, and all its findings. Safe beside evidence_read. */
MUST_CHECK int evidence_next(const EvidenceReader *reader, EvidenceBatch *batch, const char **name, Findings *findings,
                             Buffer *scratch, Error *error);

void evidence_batch_free(EvidenceBatch *batch);

#endif
