#include "tools/workflow/commands.h"

#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/io/output.h"

int json_save(const char *path, const json_t *value, Error *error) {
    char *json = allocated(json_dumps(value, JSON_INDENT(1) | JSON_ENSURE_ASCII));
    Buffer text = {0};
    buffer_format(&text, "%s\n", json);
    int status = output_save(&path, &text, 1, error);
    free(json);
    return status;
}

char *page_text(const char *name) {
    Buffer text = {0};
    for (const char *c = name; *c; c++)
        if (strchr("<>&\"", *c))
            buffer_format(&text, "&#%d;", *c);
        else
            buffer_char(&text, *c);
    return buffer_string(&text);
}
