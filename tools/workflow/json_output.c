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

int table_page_save(const char *path, const TablePage *table, Error *error) {
    json_t *page =
        allocated(json_pack("{ss ss ss ss s{ss ss} so sO}", "id", table->id, "section_name", table->title,
                            "description", table->description, "plot_type", "table", "pconfig", "id", table->id,
                            "title", table->title, "headers", table->headers, "data", table->rows));
    const int status = json_save(path, page, error);
    json_decref(page);
    return status;
}

char *page_text(const char *name) {
    Buffer text = {0};
    buffer_html(&text, name, strlen(name));
    return buffer_string(&text);
}
