/* The taxonomy, and the call table that is written and read with it. */
#include <unistd.h>

#include "lib/taxa/call_table.h"
#include "tests/unit/check.h"

static Error error;

#define ENTERIC "d__Bacteria;p__Pseudomonadota;c__;o__;f__Enterobacteriaceae;"

static Taxonomy *untidy_taxonomy(void) {
    static const char *const labels[][2] = {
        {"Escherichia albertii", "g__Escherichia"},
        {"Escherichia_coli", ENTERIC "g__Escherichia;s__Escherichia coli"},
        {"LT2", "k__Bacteria; p__Pseudomonadota; f__Enterobacteriaceae; g__Salmonella; s__enterica"},
        {"Bacillus subtilis", "Bacteria;Bacillota;Bacilli;Bacillales;Bacillaceae;Bacillus;Bacillus subtilis"},
        {"Bacillus rossius", "d__Eukaryota|k__Metazoa|f__Bacillidae|g__Bacillus|s__Bacillus rossius"},
        {"UBA9", "d__Bacteria;p__UBA9;c__UBA9"},
        {"bin.7", ""},
        {"host", ""},
    };
    Taxonomy *taxonomy = taxonomy_create();
    for (int i = 0; i < (int)COUNT_OF(labels); i++) {
        CHECK(taxonomy_add(taxonomy, labels[i][0], labels[i][1], 0, false, &error) == i);
        taxonomy_count_genome(taxonomy, i, 1000);
    }
    taxonomy_link(taxonomy);
    return taxonomy;
}

static bool has(const Taxonomy *taxonomy, int label, Rank rank, const char *name) {
    int taxon = taxon_at_rank(taxonomy, taxonomy->labels[label].taxon, rank);
    return taxon >= 0 && taxonomy_find(taxonomy, rank, name) == taxon;
}

static void check_tree(const Taxonomy *taxonomy) {
    CHECK(has(taxonomy, 0, RANK_SPECIES, "Escherichia albertii") && has(taxonomy, 0, RANK_DOMAIN, "Bacteria"));
    CHECK(has(taxonomy, 1, RANK_SPECIES, "Escherichia_coli") && has(taxonomy, 1, RANK_GENUS, "Escherichia"));
    CHECK(has(taxonomy, 2, RANK_STRAIN, "LT2") && has(taxonomy, 2, RANK_SPECIES, "Salmonella enterica"));
    CHECK(has(taxonomy, 3, RANK_GENUS, "Bacillus") && has(taxonomy, 4, RANK_GENUS, "Bacillus (Bacillidae)"));
    CHECK(has(taxonomy, 5, RANK_CLASS, "UBA9") && has(taxonomy, 5, RANK_PHYLUM, "UBA9"));
    CHECK(has(taxonomy, 6, RANK_SPECIES, "bin.7") && has(taxonomy, 7, RANK_HOST, "host"));
    CHECK(has(taxonomy, 0, RANK_FAMILY, "Enterobacteriaceae") && has(taxonomy, 2, RANK_FAMILY, "Enterobacteriaceae"));
    for (int clade = 0; clade < (int)taxonomy->taxon_count; clade++)
        for (int taxon = 0; taxon < (int)taxonomy->taxon_count; taxon++) {
            int above = taxon;
            while (above >= 0 && above != clade)
                above = taxonomy->taxa[above].parent;
            CHECK(taxon_within(taxonomy, taxon, clade) == (above == clade));
        }
}

static void check_refusals(void) {
    Taxonomy *taxonomy = untidy_taxonomy();
    CHECK(taxonomy_add(taxonomy, "LT2", "g__Shigella", 0, false, &error) < 0 && strstr(error.message, "Salmonella"));
    CHECK(taxonomy_add(taxonomy, "Unclassified", "", 0, false, &error) < 0);
    CHECK(taxonomy_add(taxonomy, "x", "Bacteria;Bacillus", 0, false, &error) < 0);
    CHECK(taxonomy_add(taxonomy, "x", "g__Bacillus;d__Bacteria", 0, false, &error) < 0);
    taxonomy_free(taxonomy);
}

static void check_many_namesakes(void) {
    enum { FAMILIES = 20, LABELS = 100 };
    Taxonomy *taxonomy = taxonomy_create();
    for (int i = 0; i < LABELS; i++) {
        char *name = text_printf("bin %d", i);
        char *lineage = text_printf("f__F%d;g__uncultured", i % FAMILIES);
        CHECK(taxonomy_add(taxonomy, name, lineage, 0, false, &error) == i);
        free(name);
        free(lineage);
    }
    taxonomy_link(taxonomy);
    CHECK(taxonomy->taxon_count == 1 + 2 * FAMILIES + LABELS && has(taxonomy, 87, RANK_GENUS, "uncultured (F7)"));
    taxonomy_free(taxonomy);
}

static void check_collapse(const Taxonomy *taxonomy) {
    int labels[8];
    Taxonomy *genera = taxonomy_collapse(taxonomy, RANK_GENUS, labels, &error);
    CHECK(genera && genera->label_count == 7 && labels[0] == labels[1] && labels[3] != labels[4]);
    CHECK(has(genera, labels[0], RANK_GENUS, "Escherichia") && genera->labels[labels[0]].genomes == 2);
    CHECK(has(genera, labels[6], RANK_SPECIES, "bin.7") && genera->labels[labels[7]].host);
    taxonomy_free(genera);
}

static void check_stored(const Taxonomy *taxonomy, const char *path) {
    ModelWriter *writer = model_writer_create("reads");
    taxonomy_save(taxonomy, writer);
    CHECK(model_writer_save(writer, path, &error) == 0);
    model_writer_free(writer);
    Taxonomy *loaded = taxonomy_load_path(path, &error);
    CHECK(loaded && loaded->labels[3].bases == 1000);
    check_tree(loaded);
    taxonomy_free(loaded);
    unlink(path);
}

static void check_decisions(const Taxonomy *taxonomy, void *scratch) {
    const float split[8] = {0.3F, 0.32F, 0, 0.38F};
    ReadCall call = read_call_decide(taxonomy, scratch, split, 8, 0.5);
    CHECK(call.taxon == taxonomy_find(taxonomy, RANK_GENUS, "Escherichia"));
    CHECK_NEAR(call.confidence[RANK_GENUS], 0.62, 1e-6);
    CHECK(read_call_decide(taxonomy, scratch, split, 8, 0.9).taxon == taxonomy_find(taxonomy, RANK_DOMAIN, "Bacteria"));
    CHECK(read_call_decide(taxonomy, scratch, (float[]){[6] = 0.5F, 0.5F}, 8, 0.5).taxon == ROOT_TAXON);
}

/* A threshold applied to the table gives the calls that the classifier would have given. */
static void check_table(const Taxonomy *taxonomy, void *scratch, const char *path) {
    enum { ROWS = 2000, LABELS = 8 };
    Random random = test_random();
    CallWriter *writer = call_writer_create(taxonomy, WITH_PROBABILITIES);
    Buffer text = {0};
    call_writer_header(writer, &text);
    int expected[ROWS];
    for (int row = 0; row < ROWS; row++) {
        float probabilities[LABELS] = {0};
        for (int part = 0; part < 3; part++)
            probabilities[random_below(&random, LABELS)] += sqrtf(random_unit(&random)) / 3;
        ReadCall call = read_call_decide(taxonomy, scratch, probabilities, LABELS, 0.2);
        call_writer_row(writer, "#r1/1", 3, &call, probabilities, &text);
        expected[row] = read_call_decide(taxonomy, scratch, probabilities, LABELS, 0.45).taxon;
    }
    CHECK(output_save(&path, &text, 1, &error) == 0);
    CallReader *reader = call_reader_open(path, taxonomy, &error);
    CHECK(reader);
    const char *id = NULL;
    ReadCall call;
    for (int row = 0; row < ROWS; row++) {
        CHECK(call_reader_next(reader, &id, &call, &error) == 1 && strcmp(id, "#r1") == 0);
        read_call_settle(taxonomy, &call, 0.45);
        CHECK(call.taxon == expected[row]);
    }
    CHECK(call_reader_next(reader, &id, &call, &error) == 0);
    call_reader_close(reader);
    call_writer_free(writer);
    unlink(path);
}

int main(void) {
    Taxonomy *taxonomy = untidy_taxonomy();
    void *scratch = allocate(1, call_scratch_bytes(taxonomy));
    check_tree(taxonomy);
    check_refusals();
    check_many_namesakes();
    check_collapse(taxonomy);
    check_decisions(taxonomy, scratch);
    check_table(taxonomy, scratch, "taxa.tsv");
    check_stored(taxonomy, "taxa.model");
    free(scratch);
    taxonomy_free(taxonomy);
    return 0;
}
