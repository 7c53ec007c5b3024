#include "lib/io/gfa.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/io/input.h"

bool is_gfa(const char *text, size_t length) {
    const char *end = text + length;
    if (length >= strlen(BYTE_ORDER_MARK) && memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    while (text < end && (*text == '#' || isspace((unsigned char)*text))) {
        const char *line_end = *text == '#' ? memchr(text, '\n', (size_t)(end - text)) : text;
        text = line_end ? line_end + 1 : end;
    }
    /* Only lines that the parser checks, since other tables begin with a letter and a tab too. */
    if (end - text >= 2 && *text == 'H')
        return text[1] == '\n' || text[1] == '\r' || (end - text >= 5 && text[1] == '\t' && text[4] == ':');
    return end - text >= 2 && (*text == 'S' || *text == 'L') && text[1] == '\t';
}

/* Takes the field at *next, which then moves past its tab. After the last field they are empty. */
static size_t take_field(char **next, char *end, char **field) {
    char *tab = memchr(*field = *next, '\t', (size_t)(end - *next));
    *next = tab ? tab + 1 : end;
    return (size_t)((tab ? tab : end) - *field);
}

static int parse_link(char *next, char *end, Buffer *links, Error *error) {
    for (int side = 0; side < 2; side++) {
        char *name, *strand;
        const size_t length = take_field(&next, end, &name);
        if (take_field(&next, end, &strand) != 1 || (*strand != '+' && *strand != '-') || memchr(name, '\0', length))
            return error_set(error, "a link needs two segments, each followed by + or -");
        buffer_append(links, name, length);
        buffer_char(links, '\0');
    }
    return 0;
}

/* "S name bases tags" becomes "bases name tags", where the tags have not moved. */
static int parse_segment(char *line, char *next, char *end, SegmentText *segment, Error *error) {
    char *name, *bases;
    const size_t name_length = take_field(&next, end, &name), length = take_field(&next, end, &bases);
    if (name_length == 0 || length == 0 || memchr(name, ' ', name_length))
        return error_set(error, "a segment needs a name without spaces and its bases, between tabs");
    if (*bases == '*')
        return error_set(error, "the segment has no bases; give the graph that holds the sequences");
    if (isdigit((unsigned char)*bases))
        return error_set(error, "the segment has a length in place of its bases, as in GFA 2; give GFA 1 or FASTA");
    char *header = bases + length - name_length, *saved = memcpy(allocate(name_length, 1), name, name_length);
    memmove(line, bases, length);
    memcpy(header, saved, name_length);
    free(saved);
    for (char *tab = bases + length; (tab = memchr(tab, '\t', (size_t)(end - tab)));)
        *tab = ' ';
    *segment = (SegmentText){header, line, (size_t)(end - header), length};
    return 1;
}

int gfa_parse_line(char *line, size_t length, SegmentText *segment, Buffer *links, Error *error) {
    char *next = line, *end = line + length, *kind;
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    if (memchr(line, '\r', (size_t)(end - line)))
        return error_set(error, "holds a lone carriage return; lines must end in LF or CRLF");
    if (end - line >= 3 && memcmp(line, BYTE_ORDER_MARK, 3) == 0)
        next += 3;
    if (next == end || *next == '#')
        return 0;
    if (take_field(&next, end, &kind) != 1 || !isalpha((unsigned char)*kind))
        return error_set(error, "is no line of a GFA graph, which begins with one letter and a tab");
    if (*kind == 'L')
        return parse_link(next, end, links, error);
    return *kind == 'S' ? parse_segment(line, next, end, segment, error) : 0;
}
