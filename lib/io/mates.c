#include "lib/io/mates.h"

#include <ctype.h>

/* A name is its id, the mark of a mate, and a tail such as a UMI. Without a mark it is all id, and number is 0. */
typedef struct {
    size_t id_length, tail_start;
    int number;
} MateMark;

static bool is_one_or_two(char c) {
    return c == '1' || c == '2';
}

static bool is_separator(char c) {
    return c == '_' || c == '.' || c == '-' || c == '/';
}

/* "SRR1.7", the run and the spot that `fastq-dump --readids` puts before a read's number. */
static bool is_sra_spot(const char *name, size_t length) {
    static const char digits[] = "0123456789";
    if (length < strlen("SRR1.7") || !strchr("SED", name[0]) || name[1] != 'R' || name[2] != 'R')
        return false;
    size_t dot = 3 + strspn(name + 3, digits);
    return name[dot] == '.' && dot + 1 + strspn(name + dot + 1, digits) == length;
}

static MateMark find_mark(const Sequence *read, MateLayout layout) {
    const char *name = read->header;
    const size_t length = read->name_length;
    if (length >= 3 && is_one_or_two(name[length - 1])) {
        const char before = name[length - 2];
        const int number = name[length - 1] - '0';
        if (before == '/' || (before == '.' && is_sra_spot(name, length - 2)))
            return (MateMark){length - 2, length, number};
        if (before == 'R' && length >= 4 && is_separator(name[length - 3]))
            return (MateMark){length - 3, length, number};
        if (layout == MATES_IN_TWO_FILES && is_separator(before))
            return (MateMark){length - 2, length, number};
    }
    /* Only the last slash counts, so PacBio's "movie/1/ccs" and "movie/2/ccs" have no marks. */
    const char *slash = memrchr(name, '/', length);
    if (slash && slash > name && is_one_or_two(slash[1]) && (slash[2] == ':' || slash[2] == '#' || slash[2] == '_')) {
        bool is_subread = memchr(name, '/', (size_t)(slash - name)) && isdigit((unsigned char)slash[3]); /* "/1_900" */
        if (!is_subread)
            return (MateMark){(size_t)(slash - name), (size_t)(slash - name) + 2, slash[1] - '0'};
    }
    return (MateMark){length, length, 0};
}

/* Casava puts "1:N:0:ACGT" after the name. With an index read between them, the second mate is 3. */
static int casava_number(const Sequence *read) {
    const char *word = read->header + read->name_length + 1;
    bool fits = read->header_length >= read->name_length + strlen(" 1:N:") && word[0] >= '1' && word[0] <= '4' &&
                word[1] == ':' && (word[2] == 'N' || word[2] == 'Y') && word[3] == ':';
    return fits ? word[0] - '0' : 0;
}

int mate_number(const Sequence *read) {
    int number = find_mark(read, MATES_AS_NEIGHBOURS).number;
    return number ? number : casava_number(read);
}

static bool same_but_for_marks(const Sequence *a, MateMark in_a, const Sequence *b, MateMark in_b) {
    const size_t tail = a->name_length - in_a.tail_start;
    return in_a.id_length == in_b.id_length && memcmp(a->header, b->header, in_a.id_length) == 0 &&
           tail == b->name_length - in_b.tail_start &&
           memcmp(a->header + in_a.tail_start, b->header + in_b.tail_start, tail) == 0;
}

/* Equal names leave it to the rest of the header, since "x_R1 2:N:0" and "read_1" twice are both real mates. */
static MateRelation relation_of_namesakes(const Sequence *a, const Sequence *b, size_t *id_length) {
    const int first = casava_number(a), second = casava_number(b);
    if (first && second ? first == second : find_mark(a, MATES_AS_NEIGHBOURS).number != 0)
        return MATES_SAME_END;
    *id_length = mates_lone_id_length(a);
    return MATES_PAIRED;
}

static bool pair_by_marks(const Sequence *a, const Sequence *b, MateLayout layout, size_t *id_length) {
    const MateMark in_a = find_mark(a, layout), in_b = find_mark(b, layout);
    if (in_a.number == in_b.number || !same_but_for_marks(a, in_a, b, in_b))
        return false;
    *id_length = in_a.id_length;
    /* "x" and "x/2" are mates, but "x" and "x_2" are more likely two reads that were renamed to differ. */
    return (in_a.number && in_b.number) || (in_a.number ? a : b)->header[in_a.id_length] == '/';
}

MateRelation mates_relation(const Sequence *a, const Sequence *b, MateLayout layout, size_t *id_length) {
    if (a->name_length == b->name_length && memcmp(a->header, b->header, a->name_length) == 0)
        return a->name_length || layout == MATES_IN_TWO_FILES ? relation_of_namesakes(a, b, id_length)
                                                              : MATES_UNRELATED;
    /* "x_1" and "x_1/2" are mates in either layout, though in two files the first alone seems to have a mark. */
    bool paired = pair_by_marks(a, b, MATES_AS_NEIGHBOURS, id_length) ||
                  (layout == MATES_IN_TWO_FILES && pair_by_marks(a, b, layout, id_length));
    return paired ? MATES_PAIRED : MATES_UNRELATED;
}

size_t mates_lone_id_length(const Sequence *read) {
    const size_t length = read->name_length;
    bool marked = length >= 3 && read->header[length - 2] == '/' && is_one_or_two(read->header[length - 1]);
    return marked ? length - 2 : length;
}

void mates_format_interleaved(const Sequence mates[2], size_t id_length, Buffer *text) {
    size_t same_length = 0;
    const bool keep_names =
        id_length == 0 || mates_relation(mates, mates + 1, MATES_AS_NEIGHBOURS, &same_length) == MATES_PAIRED;
    Buffer header = {0};
    for (int i = 0; i < 2; i++) {
        Sequence mate = mates[i];
        if (!keep_names) {
            header.length = 0;
            buffer_format(&header, "%.*s/%d%s", (int)id_length, mate.header, i + 1, mate.header + mate.name_length);
            mate.header = header.data;
            mate.header_length = header.length;
        }
        sequence_format(&mate, text);
    }
    buffer_free(&header);
}
