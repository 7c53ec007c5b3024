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

/* Each run of other characters becomes one underscore, but "HIV+" and "HIV-" stay readable. "f_" is the prefix that
 * LEfSe itself would add. */
static char *make_safe(const char *name, bool identifier) {
    Buffer safe = {0};
    for (const char *c = name; *c; c++)
        if (isalnum((unsigned char)*c) || *c == '_')
            buffer_char(&safe, *c);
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
