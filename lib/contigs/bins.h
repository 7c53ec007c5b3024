/* Gathers contig calls into one length-weighted call for each bin. */
#ifndef DIADEM_CONTIGS_BINS_H
#define DIADEM_CONTIGS_BINS_H

#include "lib/contigs/bin_calls.h"
#include "lib/io/folder.h"

typedef struct Bins Bins;

/* path is a table of contigs and their bins, or a folder with a FASTA file for each bin. */
Bins *bins_open(const char *path, const Progress *progress, Error *error);

/* Bins for a folder whose files are themselves classified, one after the other; see bins_select. */
Bins *bins_of_files(const FileList *files);

/* For bins_of_files: the calls that follow are of that file, whatever their ids. Fails if its name cannot be a cell. */
MUST_CHECK int bins_select(Bins *bins, const FileList *files, size_t file, Error *error);

void bins_free(Bins *bins);

/* Sets the bin that a contig is in, or -1, and notes that it was seen. Fails for a second contig of that id. */
MUST_CHECK int bins_find(Bins *bins, const char *id, size_t id_length, int *bin, Error *error);
const Names *bins_names(const Bins *bins);

/* Fails if a binned contig was never seen. */
MUST_CHECK int bins_check_seen(const Bins *bins, Error *error);

/* Ignores a contig that is in no bin. */
MUST_CHECK int bins_add(Bins *bins, const ContigCall *call, Error *error);

/* After all were added. */
MUST_CHECK int bins_call(const Bins *bins, const double cutoffs[2], BinCalls *calls, Error *error);

#endif
