#include "lib/base/names.h"

#include <htslib/khash.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/base/random.h"

/* With the hash in the key, a probe seldom has to fetch another name's text. */
typedef struct {
    const char *text;
    size_t length;
    khint_t hash;
    int number;
} Entry;

#define ENTRY_HASH(entry) ((entry).hash)
#define ENTRIES_EQUAL(a, b)                                                                                            \
    ((a).hash == (b).hash && (a).length == (b).length && memcmp((a).text, (b).text, (a).length) == 0)
KHASH_INIT(entries, Entry, char, 0, ENTRY_HASH, ENTRIES_EQUAL) // NOLINT: the analyser misreads khash's resizing

static Entry entry_for(const char *name, size_t length) {
    uint64_t hash = length;
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, name + at, sizeof word);
        hash = mix64(hash ^ word);
    }
    uint64_t tail = 0;
    for (; at < length; at++)
        tail = tail << 8 | (unsigned char)name[at];
    return (Entry){.text = name, .length = length, .hash = (khint_t)mix64(hash ^ tail)};
}

int names_find_part(const Names *names, const char *name, size_t length) {
    const khash_t(entries) *index = names->index;
    if (!index)
        return -1;
    khint_t slot = kh_get(entries, index, entry_for(name, length));
    return slot == kh_end(index) ? -1 : kh_key(index, slot).number;
}

int names_find(const Names *names, const char *name) {
    return names_find_part(names, name, strlen(name));
}

int names_add_part(Names *names, const char *name, size_t length, bool *is_new) {
    int number = names_find_part(names, name, length);
    if (is_new)
        *is_new = number < 0;
    if (number >= 0)
        return number;
    if (!names->index)
        names->index = allocated(kh_init(entries));
    if (names->count == names->capacity) {
        names->texts = grow(names->texts, &names->capacity, names->count + 1, sizeof *names->texts);
        names->values = reallocate(names->values, names->capacity, sizeof *names->values);
    }
    names->values[names->count] = 0;
    Entry entry = entry_for(names->texts[names->count] = allocated(strndup(name, length)), length);
    entry.number = (int)names->count++;
    int status = 0;
    kh_put(entries, names->index, entry, &status);
    if (status < 0)
        fatal("out of memory");
    return entry.number;
}

int names_add(Names *names, const char *name, bool *is_new) {
    return names_add_part(names, name, strlen(name), is_new);
}

void names_free(Names *names) {
    kh_destroy(entries, names->index);
    for (size_t i = 0; i < names->count; i++)
        free(names->texts[i]);
    free(names->texts);
    free(names->values);
    *names = (Names){0};
}

int word_index(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if ((*word | ' ') == (*words[i] | ' ') && strcasecmp(word, words[i]) == 0) /* most differ in the first letter */
            return i;
    return -1;
}

int ending_index(const char *text, const char *const *endings) {
    const size_t length = strlen(text);
    for (int i = 0; endings[i]; i++)
        if (length >= strlen(endings[i]) && strcasecmp(text + length - strlen(endings[i]), endings[i]) == 0)
            return i;
    return -1;
}
