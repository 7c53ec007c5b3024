#include "lib/taxa/safe_names.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/base/buffer.h"

static bool is_keyword(const char *name) {
    static const char *const keywords[] = {
        "class", "subclass", "subject",     "if",       "else",          "repeat",      "while", "function",
        "for",   "in",       "next",        "break",    "TRUE",          "FALSE",       "NULL",  "Inf",
        "NaN",   "NA",       "NA_integer_", "NA_real_", "NA_character_", "NA_complex_",
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcmp(name, keywords[i]) == 0)
            return true;
    return false;
}

/* Signs that are all that tells classes apart, as in "<50" and ">50". */
static const struct {
    const char *sign, *word;
} COMPARISONS[] = {{"<=", "up_to_"},    {">=", "from_"}, {"\u2264", "up_to_"},
                   {"\u2265", "from_"}, {"<", "under_"}, {">", "over_"}};

/* If the text begins with one, appends its word and returns its length. */
static size_t spell_comparison(const char *text, Buffer *safe) {
    for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++)
        if (strncmp(text, COMPARISONS[i].sign, strlen(COMPARISONS[i].sign)) == 0) {
            buffer_format(safe, "%s%s", safe->length && safe->data[safe->length - 1] != '_' ? "_" : "",
                          COMPARISONS[i].word);
            return strlen(COMPARISONS[i].sign);
        }
    return 0;
}

/* Each run of other characters becomes one underscore, but "HIV+" and "HIV-" stay readable. "f_" is the prefix that
 * LEfSe itself would add. */
static char *make_safe(const char *name, bool identifier) {
    Buffer safe = {0};
    size_t sign = 0;
    for (const char *c = name; *c; c++)
        if (isalnum((unsigned char)*c) || *c == '_')
            buffer_char(&safe, *c);
        else if ((sign = spell_comparison(c, &safe)))
            c += sign - 1;
        else if (!c[1] && safe.length && (*c == '+' || *c == '-'))
            buffer_text(&safe, *c == '+' ? "_plus" : "_minus");
        else if (safe.length && safe.data[safe.length - 1] != '_' && c[1])
            buffer_char(&safe, '_');
    const char *text = buffer_string(&safe);
    bool prefixed = !*text || (identifier && (!isalpha((unsigned char)*text) || is_keyword(text)));
    char *result = text_printf("%s%s", prefixed ? "f_" : "", text);
    buffer_free(&safe);
    return result;
}

Names safe_names(const Names *names, bool identifiers) {
    Names safe = {0};
    for (size_t i = 0; i < names->count; i++) {
        char *stem = make_safe(names->texts[i], identifiers);
        char *name = text_copy(stem);
        bool unchanged = strcmp(name, names->texts[i]) == 0;
        for (int number = 2; !unchanged && (names_find(names, name) >= 0 || names_find(&safe, name) >= 0); number++) {
            free(name);
            name = text_printf("%s_%d", stem, number);
        }
        names_add(&safe, name, NULL);
        free(name);
        free(stem);
    }
    return safe;
}

/* "gi|1234" is one name. Lineages have ranks' prefixes, or rows for the upper levels. */
static bool holds_lineages(const Names *names) {
    bool holds = false;
    for (size_t i = 0; !holds && i < names->count; i++) {
        const char *name = names->texts[i], *bar = strrchr(name, '|');
        char *parent = bar ? allocated(strndup(name, (size_t)(bar - name))) : NULL;
        holds = bar && ((bar[1] && strncmp(bar + 2, "__", 2) == 0) || names_find(names, parent) >= 0);
        free(parent);
    }
    return holds;
}

/* Returns the number of a clade, which is added if it is new. Both lists have it under that number. */
static int add_clade(Names *clades, Names *safe, const char *path, size_t length, int parent, const char *level) {
    char *whole = allocated(strndup(path, length));
    const int number = names_add(clades, whole, NULL);
    char *stem = make_safe(whole + (level - path), parent < 0);
    for (int attempt = 1; safe->count <= (size_t)number; attempt++) {
        Buffer name = {0};
        buffer_format(&name, "%s%s%s", parent < 0 ? "" : safe->texts[parent], parent < 0 ? "" : "|", stem);
        if (attempt > 1)
            buffer_format(&name, "_%d", attempt);
        names_add(safe, buffer_string(&name), NULL);
        buffer_free(&name);
    }
    free(stem);
    free(whole);
    return number;
}

Names safe_features(const Names *names) {
    if (!holds_lineages(names))
        return safe_names(names, true);
    Names clades = {0}, safe_clades = {0}, safe = {0};
    for (size_t i = 0; i < names->count; i++) {
        const char *path = names->texts[i], *level = path, *end = NULL;
        int clade = -1;
        do {
            end = strchrnul(level, '|');
            clade = add_clade(&clades, &safe_clades, path, (size_t)(end - path), clade, level);
            level = end + 1;
        } while (*end);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it supposes that an empty set finds a name
        names_add(&safe, safe_clades.texts[clade], NULL);
    }
    names_free(&clades);
    names_free(&safe_clades);
    return safe;
}
