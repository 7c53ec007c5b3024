#include "lib/io/framing.h"

#include "lib/io/gfa.h"
#include "lib/io/input.h"

/* A block starts anywhere in a record, and a record has four lines. */
enum { LINES_TO_GUESS_IN = 5 };

/* A mark is an offset in its block. FASTQ's last is where its last whole record ends. */
static void add_mark(Buffer *marks, const char *block, const char *at) {
    buffer_append(marks, &(uint32_t){(uint32_t)(at - block)}, sizeof(uint32_t));
}

static const char *next_line(const char *line, const char *end) {
    const char *newline = line ? memchr(line, '\n', (size_t)(end - line)) : NULL;
    return newline ? newline + 1 : NULL;
}

/* The end of a record of four whole lines, or NULL. The qualities' length is known, so they are not searched. */
static const char *plain_fastq_end(const char *record, const char *end) {
    const char *bases = record < end && *record == '@' ? next_line(record, end) : NULL,
               *separator = next_line(bases, end);
    if (!separator || end - separator < 2 || *separator != '+' || *bases == '+' || *bases == '@')
        return NULL;
    const char *qualities = separator[1] == '\n' ? separator + 2 : next_line(separator, end);
    const ptrdiff_t length = separator - bases;
    return qualities && end - qualities >= length && qualities[length - 1] == '\n' ? qualities + length : NULL;
}

/* Where the FASTA record of this '>' starts, or NULL if that is not at the start of a line. */
static const char *fasta_start(const char *block, const char *sign) {
    if (sign > block && sign[-1] == '\n')
        return sign;
    return sign - block > 3 && memcmp(sign - 4, "\n" BYTE_ORDER_MARK, 4) == 0 ? sign - 3 : NULL;
}

static void mark_fasta(const InputBlock *block, Buffer *marks) {
    const char *end = block->bytes + block->length;
    for (const char *sign = block->bytes; (sign = memchr(sign, '>', (size_t)(end - sign))); sign++)
        if (fasta_start(block->bytes, sign))
            add_mark(marks, block->bytes, fasta_start(block->bytes, sign));
}

void mark_records(InputBlock *block) {
    const char *end = block->bytes + block->length, *record = block->bytes;
    for (int line = 0; !plain_fastq_end(record, end); line++)
        if (line == LINES_TO_GUESS_IN || !(record = next_line(record, end))) {
            block->marked_kind = '>';
            mark_fasta(block, &block->marks);
            return;
        }
    block->marked_kind = '@';
    for (; record; record = plain_fastq_end(record, end))
        add_mark(&block->marks, block->bytes, record);
}

static void add_starts(Framer *framer, const uint32_t *marks, size_t count) {
    uint64_t *starts = (uint64_t *)buffer_reserve(&framer->starts, count * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[i] = framer->offset + marks[i];
    framer->starts.length += count * sizeof *starts;
}

/* FASTA never ends, and only its last header can leave a line open that matters. */
static void follow_fasta(Framer *framer, const InputBlock *block, size_t at) {
    Buffer own = {0};
    if (block->marked_kind != '>')
        mark_fasta(block, &own);
    const Buffer *found = block->marked_kind == '>' ? &block->marks : &own;
    const uint32_t *marks = (const uint32_t *)found->data;
    size_t first = 0, count = found->length / sizeof *marks;
    while (first < count && marks[first] < at)
        first++;
    if (first < count) {
        add_starts(framer, marks + first, count - first);
        at = marks[count - 1];
        framer->line_bytes = 0;
        framer->phase = IN_FASTA_HEADER;
    }
    if (framer->phase == IN_FASTA_HEADER && memchr(block->bytes + at, '\n', block->length - at))
        framer->phase = IN_FASTA_BASES;
    framer->line_bytes = framer->phase == IN_FASTA_HEADER ? framer->line_bytes + block->length - at
                                                          : block->bytes[block->length - 1] != '\n';
    buffer_free(&own);
}

/* A tab or a digit among the bases is how SAM shows. */
static void count_bases(Framer *framer, const char *text, size_t length) {
    size_t bases = 0, strangers = 0;
    for (size_t i = 0; i < length; i++) {
        bases += text[i] > ' ';
        strangers += (text[i] > '.' && text[i] < 'A') | (text[i] == '\0');
    }
    framer->owed_qualities += (int64_t)bases;
    framer->phase = strangers ? IN_NO_FORMAT : framer->phase;
}

/* Takes the rest of a line of FASTQ, or of the block. Returns what follows. */
static size_t follow_fastq_line(Framer *framer, const InputBlock *block, size_t at) {
    const char *text = block->bytes + at, *newline = memchr(text, '\n', block->length - at);
    const size_t length = newline ? (size_t)(newline - text) : block->length - at;
    if (framer->phase == IN_FASTQ_BASES && framer->line_bytes == 0 && *text == '+')
        framer->phase = IN_FASTQ_SEPARATOR;
    if (framer->phase == IN_FASTQ_BASES)
        count_bases(framer, text, length);
    size_t solid = length;
    while (solid && text[solid - 1] <= ' ')
        solid--;
    framer->line_solid = solid ? framer->line_bytes + solid : framer->line_solid;
    framer->line_bytes += length;
    if (!newline)
        return block->length;
    if (framer->phase == IN_FASTQ_QUALITIES)
        framer->owed_qualities -= (int64_t)framer->line_solid;
    if (framer->phase == IN_FASTQ_HEADER)
        framer->phase = IN_FASTQ_BASES;
    else if (framer->phase == IN_FASTQ_SEPARATOR || framer->phase == IN_FASTQ_QUALITIES)
        framer->phase = framer->owed_qualities > 0 ? IN_FASTQ_QUALITIES : BETWEEN_RECORDS;
    framer->line_bytes = framer->line_solid = 0;
    return at + length + 1;
}

/* Returns where to go on. */
static size_t start_record(Framer *framer, const InputBlock *block, size_t at) {
    const char sign = block->bytes[at];
    const uint32_t *marks = (const uint32_t *)block->marks.data, here = (uint32_t)at;
    const size_t count = block->marks.length / sizeof *marks;
    if (sign && strchr(" \t\r\n" BYTE_ORDER_MARK, sign))
        return at + 1;
    framer->has_fastq = sign == '@';
    if (block->marked_kind == '@' && marks[0] == at) {
        add_starts(framer, marks, count - 1);
        return marks[count - 1];
    }
    add_starts(framer, &here, 1);
    framer->phase = sign == '@' ? IN_FASTQ_HEADER : sign == '>' ? IN_FASTA_HEADER : IN_NO_FORMAT;
    framer->owed_qualities = 0;
    framer->line_bytes = 1;
    return at + 1;
}

/* A line may hold a chromosome, so line_bytes says only whether one is open. */
static void follow_gfa(Framer *framer, const InputBlock *block) {
    const char *end = block->bytes + block->length;
    for (const char *line = framer->line_bytes ? next_line(block->bytes, end) : block->bytes; line && line < end;
         line = next_line(line, end))
        add_starts(framer, &(uint32_t){(uint32_t)(line - block->bytes)}, 1);
    framer->line_bytes = end[-1] != '\n';
}

void framer_add(Framer *framer, const InputBlock *block) {
    size_t at = 0;
    if (framer->offset == 0 && is_gfa(block->bytes, block->length))
        framer->phase = IN_GFA;
    if (framer->phase == IN_FASTA_BASES && framer->line_bytes == 0 && block->length && block->bytes[0] == '>')
        framer->phase = BETWEEN_RECORDS;
    while (at < block->length && framer->phase != IN_NO_FORMAT) {
        if (framer->phase == IN_GFA) {
            follow_gfa(framer, block);
            break;
        }
        if (framer->phase == IN_FASTA_HEADER || framer->phase == IN_FASTA_BASES) {
            follow_fasta(framer, block, at);
            break;
        }
        at = (framer->phase == BETWEEN_RECORDS ? start_record : follow_fastq_line)(framer, block, at);
    }
    framer->offset += block->length;
}
