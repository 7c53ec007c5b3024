#include "lib/io/bam_text.h"

#include <htslib/bgzf.h>
#include <htslib/hts_log.h>
#include <htslib/sam.h>
#include <stdbool.h>
#include <stdlib.h>

#include "lib/base/buffer.h"

enum { MISSING_QUALITY = 0xff, MAX_QUALITY = 93 };

struct BamText {
    htsFile *file;
    sam_hdr_t *header; /* once it is read */
    bam1_t *read;
    char mark;   /* '@' or '>', from the first read on */
    Buffer text; /* of the last read */
    size_t given;
};

BamText *bam_text_open(hFILE *file, Error *error) {
    hts_set_log_level(HTS_LOG_OFF);
    htsFile *opened = hts_hopen(file, "-", "r");
    if (!opened) {
        error_format(error, "the BAM data is damaged");
        return NULL;
    }
    BamText *bam = allocate(1, sizeof *bam);
    *bam = (BamText){opened, .read = allocated(bam_init1())};
    return bam;
}

void bam_text_close(BamText *bam) {
    bam_destroy1(bam->read);
    sam_hdr_destroy(bam->header);
    hts_close(bam->file);
    buffer_free(&bam->text);
    free(bam);
}

uint64_t bam_text_position(const BamText *bam) {
    return (uint64_t)bam->file->fp.bgzf->block_address;
}

static void append_read(const bam1_t *read, char mark, Buffer *text) {
    static const char complement_of_code[] = "NTGKCYSBAWRDMHVN";
    const size_t length = (size_t)read->core.l_qseq;
    const bool reversed = read->core.flag & BAM_FREVERSE;
    const uint8_t *duplex = bam_aux_get(read, "dx"), *qualities = bam_get_qual(read);
    buffer_char(text, mark);
    buffer_text(text, bam_get_qname(read));
    buffer_text(text, !(read->core.flag & BAM_FPAIRED) ? "" : read->core.flag & BAM_FREAD2 ? "/2" : "/1");
    buffer_text(text, duplex && bam_aux2i(duplex) == -1 ? " " DUPLEX_PARENT_TAG "\n" : "\n");
    char *out = buffer_reserve(text, 2 * length + strlen("\n+\n\n"));
    for (size_t i = 0; i < length; i++) {
        const int code = bam_seqi(bam_get_seq(read), reversed ? length - 1 - i : i);
        *out++ = (reversed || code == 0 ? complement_of_code : seq_nt16_str)[code];
    }
    out = mempcpy(out, "\n+\n", mark == '@' ? 3 : 0);
    for (size_t i = 0; i < length && mark == '@'; i++)
        *out++ = (char)('!' + (qualities[0] == MISSING_QUALITY
                                   ? 0
                                   : min_size(qualities[reversed ? length - 1 - i : i], MAX_QUALITY)));
    *out++ = '\n';
    text->length = (size_t)(out - text->data);
}

/* Replaces the text by the next read's. Returns 1, 0 at the end, or -1. */
static int next_read(BamText *bam, Error *error) {
    bam1_t *read = bam->read;
    int got = 0;
    do
        got = sam_read1(bam->file, bam->header, read);
    while (got >= 0 && (read->core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)));
    if (got < -1 || (got == -1 && !bam->file->fp.bgzf->last_block_eof))
        return error_set(error, "the BAM data is cut short or damaged");
    if (got == -1)
        return 0;
    if (strpbrk(bam_get_qname(read), "\r\n"))
        return error_set(error, "the BAM data is damaged: a read's name holds a line break");
    if (!bam->mark)
        bam->mark = read->core.l_qseq && bam_get_qual(read)[0] == MISSING_QUALITY ? '>' : '@';
    bam->text.length = bam->given = 0;
    append_read(read, bam->mark, &bam->text);
    return 1;
}

int bam_text_read(BamText *bam, char *bytes, size_t room, size_t *count, Error *error) {
    *count = 0;
    if (!bam->header && !(bam->header = sam_hdr_read(bam->file)))
        return error_set(error, "the BAM header is cut short or damaged");
    int got = 1;
    while (*count < room && (bam->given < bam->text.length || (got = next_read(bam, error)) > 0)) {
        const size_t step = min_size(room - *count, bam->text.length - bam->given);
        memcpy(bytes + *count, bam->text.data + bam->given, step);
        bam->given += step;
        *count += step;
    }
    return got < 0 ? -1 : 0;
}
