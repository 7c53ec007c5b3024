#include "lib/taxa/omissions.h"

#include <ctype.h>
#include <stdlib.h>

enum { ITEMS_NOTED = 5, LONGEST_ITEM_NOTED = 200 };

void omissions_add(Omissions *omissions, const char *reason, const char *item) {
    bool is_new = false;
    const size_t number = (size_t)names_add(&omissions->reasons, reason, &is_new);
    omissions->items = grow(omissions->items, &omissions->capacity, number + 1, sizeof(Buffer));
    if (is_new)
        omissions->items[number] = (Buffer){0};
    omissions->reasons.values[number]++;
    for (; *item; item++)
        buffer_char(&omissions->items[number], iscntrl((unsigned char)*item) ? '?' : *item);
    buffer_char(&omissions->items[number], '\n');
}

static int line_length(const char *line) {
    return (int)((const char *)rawmemchr(line, '\n') - line);
}

void omissions_note(const Omissions *omissions, const Progress *progress) {
    Buffer text = {0};
    for (size_t r = 0; r < omissions->reasons.count; r++, text.length = 0) {
        const int count = omissions->reasons.values[r];
        const char *item = omissions->items[r].data;
        for (int i = 0; i < count && i < ITEMS_NOTED; i++, item += line_length(item) + 1)
            buffer_format(&text, "%s%.*s", i ? ", " : "", (int)min_size((size_t)line_length(item), LONGEST_ITEM_NOTED),
                          item);
        if (count > ITEMS_NOTED)
            buffer_format(&text, " and %d more", count - ITEMS_NOTED);
        progress_note(progress, "%s: %s", omissions->reasons.texts[r], buffer_string(&text));
    }
    buffer_free(&text);
}

void omissions_format(const Omissions *omissions, Buffer *text) {
    for (size_t r = 0; r < omissions->reasons.count; r++) {
        const Buffer *items = &omissions->items[r];
        for (const char *item = items->data; item < items->data + items->length; item += line_length(item) + 1)
            buffer_format(text, "# %s: %.*s\n", omissions->reasons.texts[r], line_length(item), item);
    }
}

void omissions_free(Omissions *omissions) {
    for (size_t r = 0; r < omissions->reasons.count; r++)
        buffer_free(&omissions->items[r]);
    free(omissions->items);
    names_free(&omissions->reasons);
    *omissions = (Omissions){0};
}
