/* A set of names, numbered from 0 in the order in which they were first added. A zeroed Names is empty. */
#ifndef DIADEM_BASE_NAMES_H
#define DIADEM_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **texts; /* count copies, owned by the set */
    int *values;  /* one for each name, for the owner to use; 0 at first */
    size_t count, capacity;
    void *index;
} Names;

/* Strings that belong to someone else, such as the values of a repeated option. Free `items`. */
typedef struct {
    const char **items;
    size_t count;
} TextList;

/* Returns the name's number, adding a copy if it is new. is_new may be NULL. */
int names_add(Names *names, const char *name, bool *is_new);

/* Returns the name's number, or -1. Safe from several threads while nothing is added. */
int names_find(const Names *names, const char *name);

/* The same two, for a name that is not NUL-terminated. */
int names_add_part(Names *names, const char *name, size_t length, bool *is_new);
int names_find_part(const Names *names, const char *name, size_t length);

void names_free(Names *names);

/* The position of word among the NULL-terminated words, in any letter case, or -1. */
int word_index(const char *word, const char *const *words);

/* The same for the first of the endings that text has. */
int ending_index(const char *text, const char *const *endings);

/* A list for those two. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
