#include "lib/base/buffer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_format(Buffer *buffer, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    buffer_append(buffer, allocated(length < 0 ? NULL : text), (size_t)length);
    free(text);
}

static void append_digits(Buffer *buffer, uint64_t value, int at_least) {
    char digits[20];
    size_t first = sizeof digits;
    for (; value || at_least > 0; at_least--, value /= 10)
        digits[--first] = (char)('0' + value % 10);
    buffer_append(buffer, digits + first, sizeof digits - first);
}

void buffer_unsigned(Buffer *buffer, uint64_t value) {
    append_digits(buffer, value, 1);
}

void buffer_fixed(Buffer *buffer, double value, int decimals) {
    uint64_t unit = 1;
    for (int i = 0; i < decimals; i++)
        unit *= 10;
    uint64_t scaled = (uint64_t)llrint(value * (double)unit);
    append_digits(buffer, scaled / unit, 1);
    buffer_char(buffer, '.');
    append_digits(buffer, scaled % unit, decimals);
}

void buffer_ratio_cell(Buffer *buffer, uint64_t part, uint64_t whole, int decimals, const char *undefined) {
    if (whole)
        buffer_format(buffer, "\t%.*f", decimals, (double)part / (double)whole);
    else
        buffer_format(buffer, "\t%s", undefined);
}

char *buffer_string(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_html(Buffer *buffer, const char *text, size_t length) {
    for (const char *c = text; c < text + length; c++)
        if (*c == '<' || *c == '>' || *c == '&' || *c == '"')
            buffer_format(buffer, "&#%d;", *c);
        else
            buffer_char(buffer, *c);
}
