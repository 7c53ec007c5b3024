/* The text formats are parsed here rather than by htslib, whose parsers accept cut and malformed files silently. */
#include "lib/io/records.h"

#include <ctype.h>
#include <inttypes.h>

#include "lib/io/bam_text.h"
#include "lib/io/gfa.h"
#include "lib/io/input.h"
#include "lib/io/kinds.h"
#include "lib/math/cpu.h"

enum { CHECKED_AT_ONCE = 16 << 10 }; /* a long sequence's bases, while they are in the cache */

/* A no-break space ends a word here as it does in a table, so that the two agree on a name. */
static size_t first_word_length(const char *header) {
    size_t length = strcspn(header, " \t\xc2");
    while (header[length] == NO_BREAK_SPACE[0] && header[length + 1] != NO_BREAK_SPACE[1])
        length += 1 + strcspn(header + length + 1, " \t\xc2");
    return length;
}

Sequence sequence_of_header(const char *header) {
    return (Sequence){header, "", .header_length = strlen(header), .name_length = first_word_length(header)};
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

void sequence_format_fasta(const Sequence *record, Buffer *text) {
    Sequence plain = *record;
    plain.quality = NULL;
    sequence_format(&plain, text);
}

/* Puts the file and the record in front of the cause. */
static int refuse(const RecordParser *parser, const Sequence *record, const char *cause, Error *error) {
    const char *unit = parser->links ? "line" : "record";
    if (record->name_length == 0)
        return error_set(error, "%s: %s %" PRIu64 ": %s", parser->file, unit, parser->number + 1, cause);
    return error_set(error, "%s: %s %" PRIu64 " (\"%.*s\"): %s", parser->file, unit, parser->number + 1,
                     (int)min_size(record->name_length, 100), record->header, cause);
}

/* There must be one. It is given without its LF or CRLF. */
static inline char *take_line(RecordParser *parser, size_t *length) {
    char *line = parser->next, *end = rawmemchr(line, '\n');
    parser->next = end + 1;
    while (end > line && end[-1] == '\r')
        end--;
    *length = (size_t)(end - line);
    return line;
}

static inline unsigned char least(unsigned char a, unsigned char b) {
    return a < b ? a : b;
}

/* Written with differences rather than comparisons, so that it compiles to vector code. The last bases are taken with
 * some before them, since a loop of single ones would take longer than all the rest of a read. */
VECTORISED(find_rare_letters, (const char *bases, size_t length, bool *any), (bases, length, any)) {
    enum { LANES = 32 };
    unsigned char others[LANES] = {0}, other = 0;
    for (size_t start = 0; start < length && length >= LANES; start += LANES)
        for (size_t lane = 0, first = min_size(start, length - LANES); lane < LANES; lane++) {
            const unsigned char c = (unsigned char)bases[first + lane] & 0xdf;
            others[lane] |= least(least((c & 0xfd) ^ 'A', c ^ 'G'), least(c ^ 'T', c ^ 'N')); /* 0xfd makes C an A */
        }
    for (size_t lane = 0; lane < LANES; lane++)
        other |= others[lane];
    *any = other || length < LANES;
}

/* Checks the bases from the record's length on up to *end, drops white space among them, and adds them to that length.
 */
static int accept_bases(const RecordParser *parser, Sequence *record, char **end, Error *error) {
    static const bool allowed[128] = {
        ['A'] = 1, ['C'] = 1, ['G'] = 1, ['T'] = 1, ['U'] = 1, ['N'] = 1, ['R'] = 1, ['Y'] = 1, ['S'] = 1, ['W'] = 1,
        ['K'] = 1, ['M'] = 1, ['B'] = 1, ['D'] = 1, ['H'] = 1, ['V'] = 1, ['X'] = 1, ['-'] = 1, ['.'] = 1};
    char *from = (char *)record->bases + record->length, *kept = from;
    bool has_rare = false;
    find_rare_letters(from, (size_t)(*end - from), &has_rare);
    for (; has_rare && from < *end; from++) {
        const unsigned char c = (unsigned char)*from;
        if (c < sizeof allowed && allowed[toupper(c)]) {
            *kept++ = (char)c;
        } else if (c == '>') {
            return refuse(parser, record, "'>' inside a line; were files joined without a newline between them?",
                          error);
        } else if (!isspace(c)) {
            Error cause;
            error_format(&cause, isgraph(c) ? "'%c' is not a DNA letter%s" : "byte 0x%02x is not a DNA letter%s", c,
                         isalpha(c) || c == '*' ? "; is this protein?" : "");
            return refuse(parser, record, cause.message, error);
        }
    }
    *end = has_rare ? kept : *end;
    record->length = (size_t)(*end - record->bases);
    return record->length > MAX_SEQUENCE_BASES ? refuse(parser, record, TOO_MANY_BASES, error) : 0;
}

static char *move_back(char *to, const char *line, size_t length) {
    return (char *)(to == line ? to : memmove(to, line, length)) + length;
}

/* Lines are joined where the first begins, so the line break after the last has room for the NUL. */
static int parse_fasta_bases(RecordParser *parser, Sequence *record, Error *error) {
    char *const start = parser->next, *out = start;
    record->bases = start;
    while (parser->next < parser->end && *parser->next != '>' && *parser->next != BYTE_ORDER_MARK[0]) {
        size_t length = 0;
        const char *line = take_line(parser, &length);
        out = move_back(out, line, length);
        if ((size_t)(out - start) - record->length >= CHECKED_AT_ONCE && accept_bases(parser, record, &out, error) < 0)
            return -1;
    }
    if (parser->next == start) {
        record->bases = "";
        return 0;
    }
    const int status = accept_bases(parser, record, &out, error);
    *out = '\0';
    return status;
}

static int parse_fastq_body(RecordParser *parser, Sequence *record, Error *error) {
    static const char cut_short[] = "the FASTQ record is cut short";
    char *out = parser->next;
    size_t length = 0;
    record->bases = out;
    for (;;) {
        if (parser->next == parser->end)
            return refuse(parser, record, cut_short, error);
        const char *line = take_line(parser, &length);
        if (line[0] == '+')
            break;
        if (line[0] == '@')
            return refuse(parser, record,
                          "the '+' line is missing; this is not FASTQ (for SAM, pipe in `samtools fastq FILE`)", error);
        out = move_back(out, line, length);
        if (accept_bases(parser, record, &out, error) < 0)
            return -1;
    }
    *out = '\0';
    record->quality = out;
    if (record->length == 0)
        return 0;
    for (record->quality = out = parser->next; (size_t)(out - record->quality) < record->length;) {
        if (parser->next == parser->end)
            return refuse(parser, record, cut_short, error);
        const char *line = take_line(parser, &length);
        while (length && line[length - 1] <= ' ')
            length--;
        out = move_back(out, line, length);
    }
    *out = '\0';
    if ((size_t)(out - record->quality) != record->length)
        return refuse(parser, record, "the bases and the qualities differ in number", error);
    return 0;
}

static int parse_header(const RecordParser *parser, char *header, size_t length, Sequence *record, Error *error) {
    for (; length && isblank((unsigned char)*header); length--)
        header++;
    header[length] = '\0';
    if (length > MAX_HEADER_BYTES)
        return refuse(parser, record, "the header is longer than 1 MB", error);
    if (strchrnul(header, '\r') != header + length)
        return refuse(parser, record,
                      "the header holds a NUL byte or a lone carriage return; lines must end in LF or CRLF", error);
    *record = (Sequence){header, .header_length = length, .name_length = first_word_length(header)};
    return 0;
}

static int parse_one(RecordParser *parser, Sequence *record, Error *error) {
    *record = (Sequence){0};
    const char *const start = parser->next;
    char *line = NULL;
    size_t length = 0;
    while (length == 0) {
        if (parser->next == parser->end)
            return 0;
        line = take_line(parser, &length);
        size_t indent = line[0] == BYTE_ORDER_MARK[0] && strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
        while (indent < length && isblank((unsigned char)line[indent]))
            indent++;
        line += indent;
        length -= indent;
    }
    if (line[0] != '>' && line[0] != '@') {
        refuse(parser, record,
               memchr(line, '\0', length) ? "is binary or UTF-16, not FASTA or FASTQ text"
                                          : "does not start with '>' or '@'; this is not FASTA, FASTQ or BAM",
               error);
        return parser->number ? -1 : kind_explain(start, (size_t)(parser->end - start), NULL, error);
    }
    if (parse_header(parser, line + 1, length - 1, record, error) < 0)
        return -1;
    return (line[0] == '>' ? parse_fasta_bases : parse_fastq_body)(parser, record, error) < 0 ? -1 : 1;
}

static bool is_duplex_parent(const Sequence *record) {
    const char *found = record->header_length > record->name_length + strlen(DUPLEX_PARENT_TAG)
                            ? strstr(record->header + record->name_length, DUPLEX_PARENT_TAG)
                            : NULL;
    return found && isblank((unsigned char)found[-1]) && (unsigned char)found[strlen(DUPLEX_PARENT_TAG)] <= ' ';
}

static int parse_graph_line(RecordParser *parser, Sequence *record, Error *error) {
    size_t length = 0;
    char *line = take_line(parser, &length);
    SegmentText segment;
    *record = (Sequence){0};
    const int got = gfa_parse_line(line, length, &segment, parser->links, error);
    if (got <= 0)
        return got < 0 ? refuse(parser, record, error->message, error) : 0;
    if (parse_header(parser, segment.header, segment.header_length, record, error) < 0)
        return -1;
    char *end = segment.bases + segment.length;
    record->bases = segment.bases;
    const int status = accept_bases(parser, record, &end, error);
    *end = '\0';
    return status < 0 ? -1 : 1;
}

int record_parse(RecordParser *parser, Sequence *record, Error *error) {
    int got = 0;
    if (parser->links) {
        for (; got == 0 && parser->next < parser->end; parser->number++)
            got = parse_graph_line(parser, record, error);
        return got;
    }
    do
        parser->number += (got = parse_one(parser, record, error)) > 0;
    while (got > 0 && is_duplex_parent(record));
    return got;
}
