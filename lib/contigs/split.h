/* Writes contigs by their calls. Headers and bases are kept as they are; the bases go on one line. */
#ifndef DIADEM_CONTIGS_SPLIT_H
#define DIADEM_CONTIGS_SPLIT_H

#include "lib/contigs/classes.h"
#include "lib/io/output.h"
#include "lib/io/sequences.h"

/* Writes the record as FASTA, without copying it. */
MUST_CHECK int write_fasta(Output *output, const Sequence *record, Error *error);

/* Opens folder/<class>.fa or .fa.gz for every class, so that no file of an earlier run is left among the new ones. The
 * caller commits and frees the outputs. */
MUST_CHECK int class_files_open(Output *files[CLASS_COUNT], const char *folder, bool compress, Error *error);

/* Writes each contig to the file of its class in the table of calls, which must have a row for it. */
MUST_CHECK int split_by_class(SequenceReader *contigs, const char *calls_path, Output *const files[CLASS_COUNT],
                              Error *error);

/* Writes the contigs that stage 2 must see, by the table of `mlp predict` for stage 1. */
MUST_CHECK int split_candidates(SequenceReader *contigs, const char *stage1_path, Output *output, Error *error);

#endif
