/* The text formats are parsed here rather than by htslib, whose parsers accept cut and malformed files silently. */
#include "lib/io/sequences.h"

#include <ctype.h>
#include <htslib/bgzf.h>
#include <htslib/hts_log.h>
#include <htslib/sam.h>
#include <inttypes.h>
#include <stdlib.h>

#include "lib/io/input.h"

/* Stands in a record's `quality` until the batch is sealed and the text can no longer move. */
static const char HAS_QUALITY[] = "";

struct SequenceReader {
    Input *input;
    uint64_t count;
    bool in_fastq; /* whose records, unlike FASTA's, show that they are whole */
    sam_hdr_t *bam_header;
    bam1_t *bam_record;
};

/* Takes the input over. */
static SequenceReader *reader_of_input(Input *input, Error *error) {
    SequenceReader *reader = allocate(1, sizeof *reader);
    reader->input = input;
    input_defer_end_check(input);
    if (input_bam(input)) {
        hts_set_log_level(HTS_LOG_OFF);
        reader->bam_record = allocated(bam_init1());
        if (!(reader->bam_header = sam_hdr_read(input_bam(input)))) {
            error_format(error, "%s: the BAM header is cut short or damaged", input_name(input));
            sequences_close(reader);
            return NULL;
        }
    }
    return reader;
}

SequenceReader *sequences_open(const char *path, Error *error) {
    Input *input = input_open(path, error);
    return input ? reader_of_input(input, error) : NULL;
}

int sequences_open_both(const char *const paths[2], SequenceReader *readers[2], Error *error) {
    Input *inputs[2];
    readers[0] = readers[1] = NULL;
    if (input_open_both(paths, inputs, error) < 0)
        return -1;
    if ((readers[0] = reader_of_input(inputs[0], error)))
        readers[1] = reader_of_input(inputs[1], error);
    else
        input_close(inputs[1]);
    return readers[1] ? 0 : -1;
}

void sequences_close(SequenceReader *reader) {
    if (!reader)
        return;
    bam_destroy1(reader->bam_record);
    sam_hdr_destroy(reader->bam_header);
    input_close(reader->input);
    free(reader);
}

const char *sequences_name(const SequenceReader *reader) {
    return input_name(reader->input);
}

bool sequences_are_bam(const SequenceReader *reader) {
    return reader->bam_record != NULL;
}

double sequences_fraction(const SequenceReader *reader) {
    return input_fraction(reader->input);
}

/* The record being read: its text is the end of `text`, from `start`. */
typedef struct {
    SequenceReader *reader;
    Buffer *text;
    size_t start;
    Sequence record;
    Error *error;
} Draft;

/* Puts the file and the record in front of the cause. */
static int refuse(const Draft *draft, const char *cause) {
    const char *file = sequences_name(draft->reader);
    uint64_t number = draft->reader->count + 1;
    if (draft->record.name_length == 0)
        return error_set(draft->error, "%s: record %" PRIu64 ": %s", file, number, cause);
    return error_set(draft->error, "%s: record %" PRIu64 " (\"%.*s\"): %s", file, number,
                     (int)min_size(draft->record.name_length, 100), draft->text->data + draft->start, cause);
}

/* The same for an error of the input, which already starts with the file's name. */
static int refuse_input(const Draft *draft) {
    return refuse(draft, draft->error->message +
                             min_size(strlen(sequences_name(draft->reader)) + 2, strlen(draft->error->message)));
}

/* A no-break space ends a word here as it does in a table, so that the two agree on a name. */
static size_t first_word_length(const char *header) {
    size_t length = strcspn(header, " \t\xc2");
    while (header[length] == NO_BREAK_SPACE[0] && header[length + 1] != NO_BREAK_SPACE[1])
        length += 1 + strcspn(header + length + 1, " \t\xc2");
    return length;
}

static int set_header(Draft *draft, const char *header, size_t length) {
    for (; length && isblank((unsigned char)*header); length--)
        header++;
    if (length > MAX_HEADER_BYTES)
        return refuse(draft, "the header is longer than 1 MB");
    if (strcspn(header, "\r") != length)
        return refuse(draft, "the header holds a NUL byte or a lone carriage return; lines must end in LF or CRLF");
    buffer_append(draft->text, header, length + 1);
    draft->record.header_length = length;
    draft->record.name_length = first_word_length(header);
    return 0;
}

static inline unsigned char least(unsigned char a, unsigned char b) {
    return a < b ? a : b;
}

/* Written with differences rather than comparisons, so that it compiles to vector code. */
static bool only_common_bases(const char *bases, size_t length) {
    unsigned char other = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)bases[i] & 0xdf;
        other |= least(least((c & 0xfd) ^ 'A', c ^ 'G'), least(c ^ 'T', c ^ 'N')); /* 0xfd makes C an A */
    }
    return !other;
}

/* Checks the bases added since `from`, drops white space among them, and adds them to the record's length. */
static int accept_bases(Draft *draft, size_t from) {
    Buffer *text = draft->text;
    if (!only_common_bases(text->data + from, text->length - from)) {
        static const bool allowed[128] = {['A'] = 1, ['C'] = 1, ['G'] = 1, ['T'] = 1, ['U'] = 1, ['N'] = 1, ['R'] = 1,
                                          ['Y'] = 1, ['S'] = 1, ['W'] = 1, ['K'] = 1, ['M'] = 1, ['B'] = 1, ['D'] = 1,
                                          ['H'] = 1, ['V'] = 1, ['X'] = 1, ['-'] = 1, ['.'] = 1};
        size_t kept = from;
        for (size_t i = from; i < text->length; i++) {
            unsigned char c = (unsigned char)text->data[i];
            if (c < sizeof allowed && allowed[toupper(c)]) {
                text->data[kept++] = (char)c;
            } else if (c == '>') {
                return refuse(draft, "'>' inside a line; were files joined without a newline between them?");
            } else if (!isspace(c)) {
                Error cause;
                error_format(&cause, isgraph(c) ? "'%c' is not a DNA letter%s" : "byte 0x%02x is not a DNA letter%s", c,
                             isalpha(c) || c == '*' ? "; is this protein?" : "");
                return refuse(draft, cause.message);
            }
        }
        text->length = kept;
    }
    draft->record.length += text->length - from;
    return draft->record.length > MAX_SEQUENCE_BASES ? refuse(draft, "is longer than 4 Gbp") : 0;
}

/* Takes the bases straight from the input's window, so that a chromosome on one line is held only once. */
static int read_fasta_bases(Draft *draft) {
    Input *input = draft->reader->input;
    for (bool line_start = true, done = false; !done;) {
        const char *window = NULL;
        ssize_t held = input_peek(input, 1, &window, draft->error);
        if (held <= 0)
            return held < 0 ? refuse_input(draft) : 0;
        size_t from = draft->text->length;
        char *out = buffer_reserve(draft->text, (size_t)held);
        const char *next = window;
        for (const char *end = window + held; next < end;) {
            if ((done = line_start && (*next == '>' || *next == BYTE_ORDER_MARK[0])))
                break;
            const char *newline = memchr(next, '\n', (size_t)(end - next));
            size_t length = (size_t)((newline ? newline : end) - next);
            memcpy(out, next, length);
            out += length - (length && next[length - 1] == '\r');
            next += length + (newline != NULL);
            line_start = newline != NULL;
        }
        draft->text->length = (size_t)(out - draft->text->data);
        input_skip(input, (size_t)(next - window));
        if (accept_bases(draft, from) < 0)
            return -1;
    }
    return 0;
}

static int next_fastq_line(Draft *draft, char **line, size_t *length) {
    int got = input_line(draft->reader->input, line, length, draft->error);
    if (got < 0)
        return refuse_input(draft);
    return got == 0 ? refuse(draft, "the FASTQ record is cut short") : 0;
}

static int read_fastq_body(Draft *draft) {
    char *line = NULL;
    size_t length = 0;
    for (;;) {
        if (next_fastq_line(draft, &line, &length) < 0)
            return -1;
        if (line[0] == '+')
            break;
        if (line[0] == '@')
            return refuse(draft, "the '+' line is missing; this is not FASTQ (for SAM, pipe in `samtools fastq FILE`)");
        size_t from = draft->text->length;
        buffer_append(draft->text, line, length);
        if (accept_bases(draft, from) < 0)
            return -1;
    }
    buffer_char(draft->text, '\0');
    size_t qualities = 0;
    for (; qualities < draft->record.length; qualities += length) {
        if (next_fastq_line(draft, &line, &length) < 0)
            return -1;
        while (length && line[length - 1] <= ' ')
            length--;
        buffer_append(draft->text, line, length);
    }
    draft->record.quality = HAS_QUALITY;
    return qualities == draft->record.length ? 0 : refuse(draft, "the bases and the qualities differ in number");
}

static int read_text_record(Draft *draft) {
    char *line = NULL;
    size_t length = 0;
    size_t indent = 0;
    do {
        int got = input_line(draft->reader->input, &line, &length, draft->error);
        if (got < 0)
            return refuse_input(draft);
        if (got == 0)
            return input_check_end(draft->reader->input, draft->reader->in_fastq, draft->error);
        indent = line[0] > ' ' ? 0 : strspn(line, " \t");
    } while (indent == length);
    char mark = line[indent];
    if (mark != '>' && mark != '@') {
        refuse(draft, memchr(line, '\0', length) ? "is binary or UTF-16, not FASTA or FASTQ text"
                                                 : "does not start with '>' or '@'; this is not FASTA, FASTQ or BAM");
        return draft->reader->count ? -1 : input_explain_kind(draft->reader->input, NULL, draft->error);
    }
    if (set_header(draft, line + indent + 1, length - indent - 1) < 0)
        return -1;
    draft->reader->in_fastq = mark == '@';
    return (mark == '>' ? read_fasta_bases(draft) : read_fastq_body(draft)) < 0 ? -1 : 1;
}

/* Gives each read once and as it was sequenced, even from an aligned file. Mates get "/1" and "/2". */
static int read_bam_record(Draft *draft) {
    enum { MISSING_QUALITY = 0xff, MAX_QUALITY = 93 };
    static const char complement_of_code[] = "NTGKCYSBAWRDMHVN";
    htsFile *file = input_bam(draft->reader->input);
    bam1_t *read = draft->reader->bam_record;
    int got = 0;
    do
        got = sam_read1(file, draft->reader->bam_header, read);
    while (got >= 0 && (read->core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)));
    if (got < -1 || (got == -1 && !file->fp.bgzf->last_block_eof))
        return refuse(draft, "the BAM data is cut short or damaged");
    if (got == -1)
        return 0;

    const char *mate = read->core.flag & BAM_FREAD2 ? "/2" : "/1";
    char header[UINT8_MAX + 3];
    snprintf(header, sizeof header, "%s%s", bam_get_qname(read), read->core.flag & BAM_FPAIRED ? mate : "");
    if (strpbrk(header, "\r\n"))
        return refuse(draft, "the BAM data is damaged: a read's name holds a line break");
    if (set_header(draft, header, strlen(header)) < 0)
        return -1;
    size_t length = draft->record.length = (size_t)read->core.l_qseq;
    bool reversed = read->core.flag & BAM_FREVERSE;
    char *out = buffer_reserve(draft->text, 2 * length + 1);
    for (size_t i = 0; i < length; i++) {
        size_t at = reversed ? length - 1 - i : i;
        int code = bam_seqi(bam_get_seq(read), at);
        out[i] = (reversed || code == 0 ? complement_of_code : seq_nt16_str)[code];
        out[length + 1 + i] = (char)('!' + min_size(bam_get_qual(read)[at], MAX_QUALITY));
    }
    out[length] = '\0';
    if (length == 0 || bam_get_qual(read)[0] != MISSING_QUALITY)
        draft->record.quality = HAS_QUALITY;
    draft->text->length += draft->record.quality ? 2 * length + 1 : length;
    return 1;
}

static void push_record(SequenceBatch *batch, Sequence record) {
    if (batch->count == batch->capacity)
        batch->records = grow(batch->records, &batch->capacity, batch->count + 1, sizeof record);
    batch->records[batch->count++] = record;
}

/* Dorado writes a duplex read and, tagged so, the two strands that it was called from. */
static bool is_duplex_parent(const Draft *draft) {
    static const char tag[] = "dx:i:-1";
    const uint8_t *value = draft->reader->bam_record ? bam_aux_get(draft->reader->bam_record, "dx") : NULL;
    if (value)
        return bam_aux2i(value) == -1;
    const char *found = strstr(draft->text->data + draft->start + draft->record.name_length, tag);
    return found && isblank((unsigned char)found[-1]) && (unsigned char)found[strlen(tag)] <= ' ';
}

int sequences_append(SequenceReader *reader, SequenceBatch *batch, Error *error) {
    for (const size_t start = batch->text.length;; batch->text.length = start) {
        Draft draft = {reader, &batch->text, start, {0}, error};
        int got = reader->bam_record ? read_bam_record(&draft) : read_text_record(&draft);
        if (got <= 0)
            return got;
        reader->count++;
        buffer_char(&batch->text, '\0');
        if (!is_duplex_parent(&draft)) {
            push_record(batch, draft.record);
            return 1;
        }
    }
}

void sequence_batch_copy(SequenceBatch *batch, const Sequence *record) {
    buffer_append(&batch->text, record->header, record->header_length + 1);
    buffer_append(&batch->text, record->bases, record->length + 1);
    if (record->quality)
        buffer_append(&batch->text, record->quality, record->length + 1);
    push_record(batch, *record);
}

void sequence_batch_clear(SequenceBatch *batch) {
    batch->count = batch->text.length = 0;
}

void sequence_batch_seal(SequenceBatch *batch) {
    const char *next = batch->text.data;
    for (size_t i = 0; i < batch->count; i++) {
        Sequence *record = &batch->records[i];
        record->header = next;
        record->bases = next + record->header_length + 1;
        next = record->bases + record->length + 1;
        if (record->quality) {
            record->quality = next;
            next += record->length + 1;
        }
    }
}

int sequences_read(SequenceReader *reader, SequenceBatch *batch, size_t bytes, Error *error) {
    sequence_batch_clear(batch);
    int got = 0;
    do
        got = sequences_append(reader, batch, error);
    while (got > 0 && batch->text.length + batch->count * sizeof(Sequence) < bytes);
    sequence_batch_seal(batch);
    return got < 0 ? -1 : batch->count > 0;
}

int sequences_visit_range(const char *path, ByteRange range, SequenceVisitor *visit, void *context, Error *error) {
    SequenceReader *reader = sequences_open(path, error);
    SequenceBatch one = {0};
    int status = reader ? input_restrict(reader->input, range, error) : -1;
    while (status == 0 && (status = sequences_read(reader, &one, 0, error)) > 0)
        status = visit(context, one.records, error);
    sequence_batch_free(&one);
    sequences_close(reader);
    return status;
}

void sequence_batch_free(SequenceBatch *batch) {
    free(batch->records);
    buffer_free(&batch->text);
    *batch = (SequenceBatch){0};
}

void sequence_format(const Sequence *record, Buffer *text) {
    buffer_char(text, record->quality ? '@' : '>');
    buffer_append(text, record->header, record->header_length);
    buffer_char(text, '\n');
    buffer_append(text, record->bases, record->length);
    if (record->quality) {
        buffer_text(text, "\n+\n");
        buffer_append(text, record->quality, record->length);
    }
    buffer_char(text, '\n');
}
