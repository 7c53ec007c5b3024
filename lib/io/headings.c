#include "lib/io/headings.h"

#include <ctype.h>
#include <string.h>

/* Among shorter words, one letter more or less makes another word: "path" and "patch", "bin" and "bio". */
enum { LETTERS_FOR_A_SWAP = 3, LETTERS_FOR_AN_EDIT = 5, MAX_LETTERS = 64 };

static int folded(char c) {
    return c == ' ' || c == '-' ? '_' : tolower((unsigned char)c);
}

bool heading_is(const char *heading, const char *names) {
    heading += strspn(heading, "# ");
    for (;; names++) {
        const char *c = heading;
        for (; *c && *names && *names != '|' && folded(*c) == folded(*names); c++)
            names++;
        if (!*c && (!*names || *names == '|'))
            return true;
        if (!(names = strchr(names, '|')))
            return false;
    }
}

typedef struct {
    char letters[MAX_LETTERS + 1], digits[MAX_LETTERS + 1];
    size_t letter_count, digit_count;
} Spelling;

/* Returns false if the text is too long to compare. */
static bool spell(const char *text, size_t length, Spelling *spelling) {
    *spelling = (Spelling){0};
    for (size_t i = 0; i < length && length <= MAX_LETTERS; i++) {
        unsigned char c = (unsigned char)text[i];
        if (isdigit(c))
            spelling->digits[spelling->digit_count++] = (char)c;
        else if (isalpha(c) || !isascii(c))
            spelling->letters[spelling->letter_count++] = (char)tolower(c);
    }
    return length <= MAX_LETTERS;
}

static bool is_misspelling(const Spelling *typed, const Spelling *name) {
    if (name->letter_count == 0 || strcmp(typed->digits, name->digits) != 0)
        return false;
    const char *a = typed->letters, *b = name->letters;
    for (; *a && *a == *b; a++)
        b++;
    if (!*a && !*b)
        return true;
    if (*a && *b && a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0)
        return name->letter_count >= LETTERS_FOR_A_SWAP;
    bool added = *a && strcmp(a + 1, b) == 0;
    bool dropped = *b && strcmp(a, b + 1) == 0;
    bool changed = *a && *b && strcmp(a + 1, b + 1) == 0;
    return name->letter_count >= LETTERS_FOR_AN_EDIT && (added || dropped || changed);
}

const char *heading_resembles(const char *heading, const char *names) {
    Spelling typed, name;
    if (!spell(heading, strlen(heading), &typed))
        return NULL;
    for (;; names++) {
        if (spell(names, strcspn(names, "|"), &name) && is_misspelling(&typed, &name))
            return names;
        if (!(names = strchr(names, '|')))
            return NULL;
    }
}
