#include "lib/taxa/abundance.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/contigs/summary.h"
#include "lib/taxa/profile_file.h"
#include "lib/taxa/reports.h"

enum { MAX_PILES_NAMED = 10 };
enum { USEFUL_THREADS = 6 }; /* more would wait for the one that reads the lines */

static void note_piles(const ProfileOptions *options, const Profile *profile, const Tally *tally) {
    size_t piles = 0;
    for (size_t t = 0; t < profile->taxonomy->taxon_count; t++)
        if (profile->taxa[t].piled && ++piles <= MAX_PILES_NAMED)
            progress_note(&options->run.progress,
                          "%" PRIu64 " reads of %s share %zu distinct seeds, and count as unclassified (--min-seeds)",
                          profile->taxa[t].piled, profile->taxonomy->taxa[t].name, tally->taxa[t].seed_count);
    if (piles > MAX_PILES_NAMED)
        progress_note(&options->run.progress, "so do those of %zu more taxa", piles - MAX_PILES_NAMED);
}

static int report_reads(const ProfileOptions *options, const Tally *tally, Buffer *texts, Error *error) {
    char *sample = options->sample ? text_copy(options->sample) : sample_name_of(options->calls[0]);
    Profile profile = profile_estimate(tally, sample);
    int status = 0;
    if (options->paths[FORMAT_CAMI] && !profile.has_sizes) {
        status = error_set(error, "%s: holds no genome sizes, which a CAMI profile needs", options->model);
    } else {
        note_piles(options, &profile, tally);
        if (options->paths[FORMAT_TSV])
            report_tsv(&profile, options->sample, &texts[FORMAT_TSV]);
        if (options->paths[FORMAT_KRAKEN])
            report_kraken(&profile, &texts[FORMAT_KRAKEN]);
        if (options->paths[FORMAT_KRONA])
            report_krona(&profile, &texts[FORMAT_KRONA]);
        if (options->paths[FORMAT_CAMI])
            report_cami(&profile, &texts[FORMAT_CAMI]);
    }
    profile_free(&profile);
    free(sample);
    return status;
}

/* Overlapping globs would otherwise count a chunk twice. */
static int check_distinct(const ProfileOptions *options, Error *error) {
    Names files = {0};
    int status = 0;
    for (int i = 0; status == 0 && i < options->call_count; i++) {
        char *path = realpath(options->calls[i], NULL);
        bool is_new = true;
        if (path)
            names_add(&files, path, &is_new);
        free(path);
        status = is_new ? 0 : error_set(error, "%s: is given twice", options->calls[i]);
    }
    names_free(&files);
    return status;
}

static int profile_reads(const ProfileOptions *options, Buffer *texts, Error *error) {
    Taxonomy *taxonomy = taxonomy_load_path(options->model, error);
    if (!taxonomy)
        return -1;
    Tally tally = tally_create(taxonomy, options->threshold, (size_t)options->min_seeds);
    Pool *pool = pool_create((int)min_size((size_t)pool_size(options->run.pool), USEFUL_THREADS));
    int status = 0;
    for (int i = 0; status == 0 && i < options->call_count; i++)
        status = tally_read(&tally, options->calls[i], pool, error);
    pool_free(pool);
    if (status == 0)
        status = report_reads(options, &tally, texts, error);
    tally_free(&tally);
    taxonomy_free(taxonomy);
    return status;
}

static int profile_contigs(const ProfileOptions *options, Buffer *texts, Error *error) {
    ContigSummary summary = {0};
    for (int i = 0; i < options->call_count; i++)
        if (contig_summary_read(&summary, options->calls[i], error) < 0)
            return -1;
    contig_summary_tsv(&summary, options->sample, &texts[FORMAT_TSV]);
    contig_summary_krona(&summary, &texts[FORMAT_KRONA]);
    return 0;
}

int abundance_profile(const ProfileOptions *options, Error *error) {
    Buffer texts[FORMAT_COUNT] = {{0}};
    if (check_distinct(options, error) < 0)
        return -1;
    if ((options->model ? profile_reads : profile_contigs)(options, texts, error) < 0)
        return -1;
    return output_save(options->paths, texts, FORMAT_COUNT, error);
}
