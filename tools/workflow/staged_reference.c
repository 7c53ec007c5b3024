#include "tools/workflow/staged_reference.h"

#include <stdlib.h>

#include "lib/taxa/reference_table.h"
#include "tools/workflow/paths.h"

int stage_reference(json_t *plan, Reference *reference, const Taxonomy *taxonomy, Error *error) {
    Names paths = {0};
    int status = 0;
    for (Genome *genome = reference->genomes; status == 0 && genome < reference->genomes + reference->count; genome++) {
        bool is_new = false;
        const int number = names_add(&paths, genome->path, &is_new);
        if (is_new)
            status = add_input_file(json_object_get(plan, "reference_files"), NULL, genome->path, error);
        free(genome->path);
        genome->path = text_printf("genome%d/%s", number + 1, basename(paths.texts[number]));
    }
    names_free(&paths);
    if (status < 0)
        return -1;
    Buffer table = {0};
    reference_format(reference, taxonomy, &table);
    if (json_object_set_new(plan, "reference_table", json_string(buffer_string(&table))) < 0)
        status = error_set(error, "the reference has a label or lineage that is not UTF-8");
    buffer_free(&table);
    return status;
}
