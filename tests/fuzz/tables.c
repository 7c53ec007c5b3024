/* The table reader, and the readers of each kind of table. The first byte chooses among them. */
#include <math.h>

#include "lib/contigs/bins.h"
#include "lib/contigs/depth.h"
#include "lib/contigs/report/report.h"
#include "lib/contigs/table.h"
#include "lib/seeds/seeds.h"
#include "lib/taxa/metadata.h"
#include "lib/taxa/profile.h"
#include "lib/taxa/profile_file.h"
#include "lib/taxa/read_truth.h"
#include "lib/taxa/reference.h"
#include "tests/fuzz/fuzz.h"

static Error error;
static Taxonomy *taxonomy;
static GenomeList genomes;

static void read_cells(Table *table) {
    while (table && table_next(table, &error) > 0)
        for (int column = 0; column < (int)table_width(table); column++) {
            double value = 0;
            REQUIRE(!strpbrk(table_cell(table, column), "\t\n"));
            REQUIRE(table_number(table, column, &value, &error) < 0 || isfinite(value));
        }
    table_close(table);
}

static void any_table(const char *path) {
    read_cells(table_open(path, NULL, &error));
}

static void named_columns(const char *path) {
    read_cells(table_open_written(path, (const char *const[]){"contig|a", "bin|b", NULL}, &error));
}

static void bins_table(const char *path) {
    Bins *bins = bins_open(path, &(Progress){0}, &error);
    BinCalls calls = {0};
    if (bins && bins_add(bins, &(ContigCall){.id = "a", .id_length = 1, .first = CLASS_SHORT}, &error) == 0 &&
        bins_call(bins, (double[]){DEFAULT_CUTOFF, DEFAULT_CUTOFF}, &calls, &error) == 0)
        REQUIRE(calls.names.count == bins_names(bins)->count);
    bin_calls_free(&calls);
    bins_free(bins);
}

static void calls_of_bins(const char *path) {
    BinCalls bins = {0};
    Buffer page = {0};
    Report *report = report_create("");
    if (bin_calls_read(&bins, path, &error) == 0)
        report_format(report, &bins, false, &page);
    report_free(report);
    buffer_free(&page);
    bin_calls_free(&bins);
}

static void bed_file(const char *path) {
    RegionTable *table = region_table_read(path, &error);
    const Region *regions = NULL;
    const Sequence contig = {"a", .name_length = 1, .length = 5000};
    for (ssize_t i = region_table_take(table, &contig, &regions, &error); i-- > 0;)
        REQUIRE(regions[i].span.start < regions[i].span.end && regions[i].span.end <= contig.length);
    region_table_free(table);
}

static void depth_table(const char *path) {
    DepthTable depths = {0};
    ContigCall call = {"a", 1, .length = 5000};
    if (depth_table_read(&depths, path, &error) == 0 && depth_table_apply(&depths, &call, &error) == 0)
        REQUIRE(!(call.coverage < 0));
    depth_table_free(&depths);
}

static void contig_calls(const char *path) {
    ContigTable calls;
    ContigCall call;
    Buffer text = {0};
    if (contig_table_open(&calls, path, TABLE_OF_CALLS, &error) == 0)
        while (contig_table_next(&calls, &call, &error) > 0) {
            REQUIRE(final_class(&call) < CLASS_COUNT);
            if (calls.has_probabilities)
                contig_call_format(&call, final_class(&call), &text);
        }
    buffer_free(&text);
    table_close(calls.table);
}

static void stage_outputs(const char *path) {
    ContigTable rows;
    ContigCall row;
    if (contig_table_open(&rows, path, TABLE_OF_STAGE_1, &error) == 0)
        while (contig_table_next(&rows, &row, &error) > 0)
            REQUIRE(row.first_outputs[0] >= 0 && row.first_outputs[0] <= 1);
    table_close(rows.table);
}

static void read_calls(const char *path) {
    Pool *pool = pool_create(1);
    Tally tally = tally_create(taxonomy, &genomes, 0.5);
    if (tally_read(&tally, path, pool, &error) == 0) {
        Profile profile = profile_estimate(&tally, "sample", true);
        for (size_t i = 0; i < profile.count; i++)
            REQUIRE(isfinite(profile.taxa[profile.order[i]].reads));
        profile_free(&profile);
    }
    tally_free(&tally);
    pool_free(pool);
}

static void profile_table(const char *path) {
    Table *table = table_open(path, NULL, &error);
    ProfileColumn column = {0};
    Matrix matrix = {0};
    if (table && is_profile(table) &&
        profile_column_read(&column, table, path, (ColumnChoice){RANK_ROOT, NULL, true}, &error) == 0)
        REQUIRE(matrix_add_profile(&matrix, &column, &error) < 0 || matrix.samples.count == 1);
    matrix_free(&matrix);
    profile_column_free(&column);
    table_close(table);
}

static void taxa_by_samples(const char *path) {
    Table *table = table_open(path, NULL, &error);
    Matrix matrix = {0};
    if (table && matrix_read(&matrix, table, &error) == 0)
        for (size_t taxon = 0; taxon < matrix.taxa.count; taxon++)
            for (size_t sample = 0; sample < matrix.samples.count; sample++)
                REQUIRE(matrix_value(&matrix, taxon, sample) >= 0);
    matrix_free(&matrix);
    table_close(table);
}

static void read_reference(const ReferenceSource *source) {
    Reference reference = {0};
    Taxonomy *labels = taxonomy_create();
    if (reference_read(&reference, source, labels, &error) == 0) {
        free(taxids_assign(labels));
        if (reference_collapse(&reference, &labels, RANK_GENUS, &error) == 0)
            for (size_t i = 0; i < reference.count; i++)
                REQUIRE((size_t)reference.genomes[i].label < labels->label_count);
    }
    taxonomy_free(labels);
    reference_free(&reference);
}

/* Genomes are only looked up, never read, and the table is piped, so their paths start from the working folder. */
static void reference_table(const char *path) {
    read_reference(&(ReferenceSource){.path = path});
}

static void names_of_genomes(const char *path) {
    read_reference(&(ReferenceSource){"genomes", {(const char *[]){path, "taxdump"}, 2}});
}

/* These files are known by their names, so a link in a folder of its own has the name. */
static void link_as(const char *path, const char *name) {
    unlink(name);
    REQUIRE(symlink(path, name) == 0);
}

static void kraken_library(const char *path) {
    link_as(path, "linked_library/library.fna");
    read_reference(&(ReferenceSource){"linked_library", {(const char *[]){"taxdump"}, 1}});
}

static void taxdump_nodes(const char *path) {
    link_as(path, "linked_nodes/nodes.dmp");
    read_reference(&(ReferenceSource){"genomes", {(const char *[]){"linked_nodes"}, 1}});
}

static void sample_sheet(const char *path) {
    Names samples = {0};
    names_add(&samples, "case1", NULL);
    names_add(&samples, "control1", NULL);
    Factor group = {.heading = "group"};
    if (metadata_read(path, &samples, &group, 1, &error) == 0)
        REQUIRE((size_t)group.level_of[1] < group.levels.count);
    factor_free(&group);
    names_free(&samples);
}

static void truth_of_reads(const char *path) {
    ReadTruth *truth = read_truth_open(path, taxonomy, &error);
    if (truth)
        REQUIRE(read_truth_find(truth, "read0", &error) < (int)taxonomy->taxon_count);
    read_truth_close(truth);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const readers[])(const char *) = {
        any_table,      named_columns,   bins_table,      contig_calls, stage_outputs,  read_calls,
        profile_table,  taxa_by_samples, reference_table, sample_sheet, truth_of_reads, names_of_genomes,
        kraken_library, taxdump_nodes,   calls_of_bins,   bed_file,     depth_table};
    static MemoryFile file;
    if (!taxonomy) {
        REQUIRE((taxonomy = taxonomy_load_path("seeds.model", &error)));
        REQUIRE(seeds_list_genomes("seeds.model", &genomes, &error) == 0);
    }
    if (size > 0)
        readers[data[0] % COUNT_OF(readers)](memory_file(&file, data + 1, size - 1));
    return 0;
}
