/* diadem abundance profile */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/contigs/summary.h"
#include "lib/taxa/profile_file.h"
#include "lib/taxa/reports.h"
#include "tools/abundance/commands.h"
#include "tools/abundance/save.h"

typedef enum { FORMAT_TSV, FORMAT_KRAKEN, FORMAT_KRONA, FORMAT_CAMI, FORMAT_COUNT } Format;
static const char *const FORMATS[] = {"tsv", "kraken", "krona", "cami", NULL};

enum { DEFAULT_MIN_SEEDS = 10, MAX_MIN_SEEDS = 1000, MAX_PILES_NAMED = 10 };
enum { USEFUL_THREADS = 6 }; /* more would wait for the one that reads the lines */

typedef struct {
    const char *model, *sample;
    double threshold;
    long min_seeds;
    const char *paths[FORMAT_COUNT]; /* NULL for a format that is not wanted */
} Settings;

static void note_piles(const Call *call, const Profile *profile, const Tally *tally) {
    size_t piles = 0;
    for (size_t t = 0; t < profile->taxonomy->taxon_count; t++)
        if (profile->taxa[t].piled && ++piles <= MAX_PILES_NAMED)
            cli_note(call, "%" PRIu64 " reads of %s share %zu distinct seeds, and count as unclassified (--min-seeds)",
                     profile->taxa[t].piled, profile->taxonomy->taxa[t].name, tally->taxa[t].seed_count);
    if (piles > MAX_PILES_NAMED)
        cli_note(call, "so do those of %zu more taxa", piles - MAX_PILES_NAMED);
}

static int report_reads(const Call *call, const Settings *settings, const Tally *tally, Buffer *texts, Error *error) {
    char *sample = settings->sample ? text_copy(settings->sample) : sample_name_of(cli_input(call, 0));
    Profile profile = profile_estimate(tally, sample);
    int status = 0;
    if (settings->paths[FORMAT_CAMI] && !profile.has_sizes) {
        status = error_set(error, "%s: holds no genome sizes, which a CAMI profile needs", settings->model);
    } else {
        note_piles(call, &profile, tally);
        if (settings->paths[FORMAT_TSV])
            report_tsv(&profile, settings->sample, &texts[FORMAT_TSV]);
        if (settings->paths[FORMAT_KRAKEN])
            report_kraken(&profile, &texts[FORMAT_KRAKEN]);
        if (settings->paths[FORMAT_KRONA])
            report_krona(&profile, &texts[FORMAT_KRONA]);
        if (settings->paths[FORMAT_CAMI])
            report_cami(&profile, &texts[FORMAT_CAMI]);
    }
    profile_free(&profile);
    free(sample);
    return status;
}

static int input_count(const Call *call) {
    return call->argument_count ? call->argument_count : 1;
}

/* Overlapping globs would otherwise count a chunk twice. */
static int check_distinct(const Call *call, Error *error) {
    Names files = {0};
    int status = 0;
    for (int i = 0; status == 0 && i < call->argument_count; i++) {
        char *path = realpath(call->arguments[i], NULL);
        bool is_new = true;
        if (path)
            names_add(&files, path, &is_new);
        free(path);
        status = is_new ? 0 : error_set(error, "%s: is given twice", call->arguments[i]);
    }
    names_free(&files);
    return status;
}

static int profile_reads(const Call *call, const Settings *settings, Buffer *texts, Error *error) {
    Taxonomy *taxonomy = taxonomy_load_path(settings->model, error);
    if (!taxonomy)
        return -1;
    Tally tally = tally_create(taxonomy, settings->threshold, (size_t)settings->min_seeds);
    Pool *pool = pool_create(call->threads < USEFUL_THREADS ? call->threads : USEFUL_THREADS);
    int status = 0;
    for (int i = 0; status == 0 && i < input_count(call); i++)
        status = tally_read(&tally, cli_input(call, i), pool, error);
    pool_free(pool);
    if (status == 0)
        status = report_reads(call, settings, &tally, texts, error);
    tally_free(&tally);
    taxonomy_free(taxonomy);
    return status;
}

static int profile_contigs(const Call *call, const Settings *settings, Buffer *texts, Error *error) {
    if (settings->paths[FORMAT_KRAKEN] || settings->paths[FORMAT_CAMI] || settings->threshold > 0)
        cli_refuse(call, "--threshold and the kraken and cami formats are for read calls, which need --model");
    ContigSummary summary = {0};
    for (int i = 0; i < input_count(call); i++)
        if (contig_summary_read(&summary, cli_input(call, i), error) < 0)
            return -1;
    contig_summary_tsv(&summary, settings->sample, &texts[FORMAT_TSV]);
    contig_summary_krona(&summary, &texts[FORMAT_KRONA]);
    return 0;
}

int abundance_profile_main(int argc, char **argv) {
    Settings settings = {.min_seeds = DEFAULT_MIN_SEEDS};
    const char *format_name = FORMATS[FORMAT_TSV];
    const Option options[] = {
        {"model", 0, "MODEL", "the model that made the read calls; none for contig calls", .text = &settings.model},
        {"format", 0, "FORMAT", "tsv (default), kraken, krona or cami", .text = &format_name},
        {"threshold", 0, "P", "move each call up to where its confidence exceeds P (default: as called)",
         .real = &settings.threshold, .max = 1},
        {"min-seeds", 0, "N", "drop a taxon whose many reads share fewer distinct seeds (default 10; 0: never)",
         .integer = &settings.min_seeds, .max = MAX_MIN_SEEDS},
        {"sample", 0, "NAME", "the sample's name in tables and CAMI profiles (default: from the file's)",
         .text = &settings.sample},
        {"kraken", 0, "FILE", "also write a Kraken-style report", .text = &settings.paths[FORMAT_KRAKEN]},
        {"krona", 0, "FILE", "also write text for ktImportText", .text = &settings.paths[FORMAT_KRONA]},
        {"cami", 0, "FILE", "also write a CAMI profile", .text = &settings.paths[FORMAT_CAMI]},
        {0},
    };
    const Command command = {
        .name = "diadem abundance profile",
        .arguments = "[CALLS.tsv...]",
        .about = "Counts one sample's read calls at every rank, with shares of reads and of genome copies.\n"
                 "Several files are chunks of that one sample.\n"
                 "Without --model, sums the contigs and bases of each class in contig calls.",
        .example = "diadem abundance profile --model gut.model --kraken s1.kreport -o s1.profile.tsv s1.calls.tsv",
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Error error;
    int format = cli_choice(&call, "format", format_name, FORMATS);
    if (settings.paths[format])
        cli_refuse(&call, "--format %s and --%s ask for the same thing twice", FORMATS[format], FORMATS[format]);
    settings.paths[format] = call.output;
    if (settings.sample && check_cell_name(settings.sample, &error) < 0)
        cli_refuse(&call, "--sample: %s", error.message);

    Buffer texts[FORMAT_COUNT] = {{0}};
    int status = check_distinct(&call, &error);
    if (status == 0)
        status = (settings.model ? profile_reads : profile_contigs)(&call, &settings, texts, &error);
    if (status == 0)
        status = save_texts(settings.paths, texts, FORMAT_COUNT, &error);
    for (int i = 0; i < FORMAT_COUNT; i++)
        buffer_free(&texts[i]);
    return cli_exit_status(&call, status, &error);
}
