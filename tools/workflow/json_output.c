#include "tools/workflow/commands.h"

#include <stdlib.h>

#include "lib/io/output.h"

int json_save(const char *path, const json_t *value, Error *error) {
    char *json = allocated(json_dumps(value, JSON_INDENT(1) | JSON_ENSURE_ASCII));
    Buffer text = {0};
    buffer_format(&text, "%s\n", json);
    int status = output_save(&path, &text, 1, error);
    free(json);
    return status;
}
