/* Makes a model of parts that separate jobs have built. */
#include <stdlib.h>

#include "lib/seeds/draft.h"

/* Opens the lone parts one at a time, for their taxonomies are large. Fills by_number with their paths. */
static int order_lone_parts(TextList paths, const char **by_number, Error *error) {
    uint32_t plan = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        SeedModel part;
        int status = seed_model_load(&part, model_open(path, "reads", error), error);
        const LonePart lone = part.lone;
        seed_model_free(&part);
        plan = i ? plan : lone.plan;
        if (status < 0)
            return -1;
        if (!lone.count)
            return error_set(error, "%s: is a whole model, not a part from `diadem seeds build --part`", path);
        if (lone.plan != plan)
            return error_set(error, "%s: was built from other genomes or settings than %s", path, paths.items[0]);
        if (lone.count != paths.count)
            return error_set(error, "%s: is one of %zu parts, but %zu were given", path, lone.count, paths.count);
        if (by_number[lone.number - 1])
            return error_set(error, "%s: is part %zu, as %s is", path, lone.number, by_number[lone.number - 1]);
        by_number[lone.number - 1] = path;
    }
    return 0;
}

/* Each lone part has all the labels, but counts only its own genomes in them. */
static int join_later_part(ModelDraft *draft, const char *path, Error *error) {
    Taxonomy *taxonomy = draft->model.taxonomy;
    SeedModel lone;
    int status = seed_model_load(&lone, model_open(path, "reads", error), error);
    if (status == 0 && lone.taxonomy->label_count != taxonomy->label_count)
        status = model_damaged(lone.file, error, "its labels are not those of the other parts");
    for (size_t i = 0; status == 0 && i < taxonomy->label_count; i++) {
        taxonomy->labels[i].genomes += lone.taxonomy->labels[i].genomes;
        taxonomy->labels[i].bases += lone.taxonomy->labels[i].bases;
    }
    if (status == 0)
        status = draft_copy_part(draft, &lone, 0, error);
    seed_model_free(&lone);
    return status;
}

int seeds_join(TextList paths, const RunOptions *run, SeedModelSize *size, Error *error) {
    const char **by_number = allocate(paths.count, sizeof *by_number);
    SeedModel first = {0};
    int status = order_lone_parts(paths, by_number, error);
    if (status == 0)
        status = seed_model_load(&first, model_open(by_number[0], "reads", error), error);
    ModelDraft draft = {run, .model = {.taxonomy = first.taxonomy, .settings = first.settings}};
    if (status == 0)
        status = draft_begin(&draft, paths.count, false, error);
    if (status == 0)
        status = draft_copy_part(&draft, &first, 0, error);
    for (size_t i = 1; i < paths.count && status == 0; i++)
        status = join_later_part(&draft, by_number[i], error);
    if (status == 0)
        status = draft_commit(&draft, size, error);
    draft_free(&draft);
    seed_model_free(&first);
    free((void *)by_number);
    return status;
}
