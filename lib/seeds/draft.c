#include "lib/seeds/draft.h"

#include "lib/seeds/calibrate.h"
#include "lib/seeds/kinship.h"

int draft_begin(ModelDraft *draft, size_t part_count, bool temporary, Error *error) {
    if (!temporary && !(draft->output = output_open_as(draft->run->output, false, error)))
        return -1;
    draft->writer = model_writer_create("reads");
    return seed_model_begin(draft->writer, draft->output, draft->model.settings, part_count, error);
}

int draft_add_part(ModelDraft *draft, const SeedPart *part, Error *error) {
    return seed_part_save(draft->writer, draft->parts_written++, part, error);
}

int draft_copy_part(ModelDraft *draft, const SeedModel *from, size_t index, Error *error) {
    SeedPart part;
    int status = seed_part_open(from, index, &part, error);
    if (status == 0)
        status = draft_add_part(draft, &part, error);
    seed_part_close(&part);
    return model_check_unchanged(from->file, error) < 0 ? -1 : status;
}

/* Calibration reads the parts back from the file, since they are no longer in memory. */
static int complete(ModelDraft *draft, const char *name, Error *error) {
    SeedModel *model = &draft->model;
    model->calibration = DEFAULT_CALIBRATION;
    if (!(model->file = model_writer_read_back(draft->writer, name, error)) || seed_model_list_parts(model, error) < 0)
        return -1;
    if (!model->lone.count && calibrate(model, draft->run->pool, error) < 0)
        return -1;
    /* A temporary model's calls must name the taxa of the stored one that it stands for. */
    if (!model->lone.count && draft->output && find_kinship(model, draft->run, error) < 0)
        return -1;
    seed_model_end(draft->writer, model);
    return 0;
}

int draft_commit(ModelDraft *draft, SeedModelSize *size, Error *error) {
    if (complete(draft, draft->run->output, error) < 0)
        return -1;
    *size = (SeedModelSize){.labels = draft->model.taxonomy->label_count, .parts = draft->model.part_count};
    for (size_t i = 0; i < size->parts; i++) {
        size->genomes += draft->model.parts[i].genomes;
        size->seeds += draft->model.parts[i].entries;
    }
    return model_writer_commit(draft->writer, draft->output, error);
}

int draft_open(ModelDraft *draft, const char *name, SeedModel *model, Error *error) {
    if (complete(draft, name, error) < 0)
        return -1;
    return seed_model_load(model, model_writer_read_back(draft->writer, name, error), error);
}

void draft_free(ModelDraft *draft) {
    draft->model.taxonomy = NULL;
    seed_model_free(&draft->model);
    model_writer_free(draft->writer);
    output_free(draft->output);
}
