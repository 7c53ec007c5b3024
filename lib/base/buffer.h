/* A growing run of bytes. A zeroed Buffer is empty; set length to 0 to use it again. Not NUL-terminated. */
#ifndef DIADEM_BASE_BUFFER_H
#define DIADEM_BASE_BUFFER_H

#include <stdint.h>
#include <string.h>

#include "lib/base/memory.h"

typedef struct {
    char *data;
    size_t length, capacity;
} Buffer;

/* Makes room for `extra` more bytes and returns where they go, leaving length as it is. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
    if (!buffer->data || buffer->length + extra > buffer->capacity)
        buffer->data = grow(buffer->data, &buffer->capacity, buffer->length + extra, 1);
    return buffer->data + buffer->length;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t count) {
    if (count)
        memcpy(buffer_reserve(buffer, count), bytes, count);
    buffer->length += count;
}

static inline void buffer_char(Buffer *buffer, char c) {
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline void buffer_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Like "%llu" and "%.*f", several times faster. buffer_fixed takes 0 <= value < 1e6 and 1 to 12 decimals. */
void buffer_unsigned(Buffer *buffer, uint64_t value);
void buffer_fixed(Buffer *buffer, double value, int decimals);

/* A tab and part / whole with so many decimals, or a tab and `undefined` if whole is 0. */
void buffer_ratio_cell(Buffer *buffer, uint64_t part, uint64_t whole, int decimals, const char *undefined);

/* So that a page shows it as text, also inside an attribute in double quotes. */
void buffer_html(Buffer *buffer, const char *text, size_t length);

/* The bytes as a C string, valid until the buffer changes. */
char *buffer_string(Buffer *buffer);

void buffer_free(Buffer *buffer);

#endif
