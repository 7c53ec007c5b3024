/* A BAM file's reads as FASTQ, or as FASTA if the first has no qualities. Each is given once and as it was sequenced,
 * even from an aligned file, and mates get "/1" and "/2". Only source.c uses it. */
#ifndef DIADEM_IO_BAM_TEXT_H
#define DIADEM_IO_BAM_TEXT_H

#include <htslib/hfile.h>
#include <htslib/hts.h>

#include "lib/base/error.h"

/* Dorado writes a duplex read and, tagged so, the two strands that it was called from. They keep the tag. */
#define DUPLEX_PARENT_TAG "dx:i:-1"

typedef struct BamText BamText;

/* Takes the file over, unless it fails. */
BamText *bam_text_open(hFILE *file, Error *error);
void bam_text_close(BamText *bam);

/* Sets *count to `room`, or to less at the end or at a fault. */
MUST_CHECK int bam_text_read(BamText *bam, char *bytes, size_t room, size_t *count, Error *error);

/* How many of the file's bytes have been read. */
uint64_t bam_text_position(const BamText *bam);

#endif
