#include <inttypes.h>
#include <stdlib.h>

#include "lib/cli/read_commands.h"
#include "lib/contigs/stage.h"
#include "lib/io/folder.h"
#include "lib/taxa/reference_table.h"
#include "lib/taxa/taxdump.h"
#include "lib/taxa/taxids.h"

/* The lineage is the tree's, as in profiles, so it has the names that other labels have filled in. */
static void append_label(const Taxonomy *taxonomy, const TaxonIds *ids, const Label *label, Buffer *text) {
    Lineage lineage = {0};
    for (int t = label->taxon; t != ROOT_TAXON; t = taxonomy->taxa[t].parent) {
        lineage.names[taxonomy->taxa[t].rank] = taxonomy->taxa[t].name;
        lineage.taxids[taxonomy->taxa[t].rank] = ids[t].own;
    }
    buffer_format(text, "%s\t%s\t%" PRIu32 "\t%" PRIu64 "\t%" PRIu64 "\t", label->name,
                  RANK_NAMES[taxonomy->taxa[label->taxon].rank], ids[label->taxon].own, label->genomes, label->bases);
    lineage_format(&lineage, text);
    buffer_char(text, '\t');
    lineage_format_taxids(&lineage, text);
    buffer_format(text, "\t%s\n", label->grouped ? "yes" : "no");
}

static int describe_engine(const char *path, Buffer *summary, Error *error) {
    PartJobs parts = {0};
    if (!model_lacks_seeds(path) && seeds_stored_parts(path, &parts, error) < 0)
        return -1;
    if (parts.count)
        buffer_format(summary, "seeds in %zu part%s", parts.count, parts.count == 1 ? "" : "s");
    else
        buffer_text(summary, "a network");
    return 0;
}

/* The taxonomy is needed only with a folder for its taxdump. */
static int save(const Call *call, Buffer *text, const Taxonomy *taxonomy, const char *taxdump, Error *error) {
    Output *output = output_open(call->run.output, error);
    int status = output ? output_drain(output, text, error) : -1;
    if (status == 0)
        status = taxdump ? taxdump_write(taxonomy, taxdump, output, error) : output_commit(output, error);
    output_free(output);
    return status;
}

static int list_labels(const Call *call, const char *taxdump, Buffer *text, Buffer *summary, Error *error) {
    const char *path = call->arguments[0];
    Taxonomy *taxonomy = taxonomy_load_path(path, error);
    if (!taxonomy)
        return -1;
    TaxonIds *ids = taxids_assign(taxonomy);
    uint64_t genomes = 0, bases = 0;
    buffer_text(text, "label\trank\ttaxid\tgenomes\tbases\tlineage\tlineage_taxids\tgrouped\n");
    for (const Label *label = taxonomy->labels; label < taxonomy->labels + taxonomy->label_count; label++) {
        append_label(taxonomy, ids, label, text);
        genomes += label->genomes;
        bases += label->bases;
    }
    int status = describe_engine(path, summary, error);
    buffer_format(summary, "; %zu labels, %" PRIu64 " genomes, %.1f Mbp", taxonomy->label_count, genomes,
                  (double)bases / 1e6);
    if (status == 0)
        status = save(call, text, taxonomy, taxdump, error);
    free(ids);
    taxonomy_free(taxonomy);
    return status;
}

static int list_stages(const Call *call, Buffer *text, Buffer *summary, Error *error) {
    buffer_text(summary, "a contig model");
    buffer_text(text, "stage\tk\tfragment\tmin_length\tclasses\n");
    for (int number = 1; number <= 2; number++) {
        Stage *stage = stage_open(call->arguments[0], number, 0, error);
        if (!stage)
            return -1;
        buffer_format(text, "%d\t%d\t%d\t%zu", number, stage->spec.k, stage->spec.fragment, stage->min_length);
        for (size_t i = 0; i < stage->classes.count; i++)
            buffer_format(text, "%c%s", i ? ',' : '\t', stage->classes.texts[i]);
        buffer_char(text, '\n');
        stage_close(stage);
    }
    return save(call, text, NULL, NULL, error);
}

static int list_reference(const Call *call, const ReferenceSource *source, Buffer *text, Buffer *summary,
                          Error *error) {
    Reference reference = {0};
    Taxonomy *taxonomy = taxonomy_create();
    int status = reference_read(&reference, source, taxonomy, error);
    if (status == 0) {
        reference_resolve_paths(&reference);
        reference_format(&reference, taxonomy, text);
        omissions_format(&reference.omissions, text);
        reference_note(&reference, &call->run.progress);
        buffer_format(summary, "%zu labels, %zu genomes", taxonomy->label_count, reference.count);
        status = save(call, text, NULL, NULL, error);
    }
    taxonomy_free(taxonomy);
    reference_free(&reference);
    return status;
}

int main(int argc, char **argv) {
    const char *taxdump = NULL;
    bool genomes = false;
    ReferenceSource source = {0};
    const Option options[] = {
        {"taxdump", 0, "FOLDER", "also write a taxdump that holds every taxid of the model's reports",
         .text = &taxdump},
        {"genomes", 0, NULL, "list what `diadem train` would make of REFERENCE, as a table that it takes",
         .flag = &genomes},
        TAXONOMY_OPTION(source),
        {0},
    };
    const Command command = {
        .name = "diadem inspect",
        .arguments = "MODEL | --genomes REFERENCE",
        .about =
            "Lists a read model's labels, with their ranks, taxids, sizes and lineages; or a contig model's stages.",
        .example = "diadem inspect --taxdump taxdump -o labels.tsv gut.model\n"
                   "  diadem inspect --genomes --taxonomy taxdump -o reference.tsv ncbi_dataset",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    const char *path = source.path = call.arguments[0];
    if (source.taxonomies.count && !genomes)
        cli_refuse(&call, "--taxonomy is for --genomes; a model has its own, which --taxdump writes");
    if (taxdump && (genomes || is_folder(path)))
        cli_refuse(&call, "--taxdump is for a read model");
    Buffer text = {0}, summary = {0};
    int status = genomes           ? list_reference(&call, &source, &text, &summary, &call.error)
                 : is_folder(path) ? list_stages(&call, &text, &summary, &call.error)
                                   : list_labels(&call, taxdump, &text, &summary, &call.error);
    if (status == 0)
        cli_done(&call, "%s", buffer_string(&summary));
    buffer_free(&text);
    buffer_free(&summary);
    free(source.taxonomies.items);
    return cli_finish(&call, status);
}
