#include "lib/taxa/abundance.h"

#include <stdlib.h>

#include "lib/contigs/summary.h"
#include "lib/taxa/kraken_reads.h"
#include "lib/taxa/profile_file.h"
#include "lib/taxa/reports.h"

enum { USEFUL_THREADS = 6 }; /* more would wait for the one that reads the lines */

/* Some reads always pile up, on what organisms share. So many of those that match well point to the kind of library. */
static void note_piles(const ProfileOptions *options, const Profile *profile) {
    const double many = 0.2, fewest_reads = 20, well = 0.96;
    double piled = 0, called = 0;
    for (const int *t = profile->order; t < profile->order + profile->count; t++) {
        const Abundance *own = &profile->taxa[*t];
        if (profile->taxonomy->taxa[*t].rank != RANK_SPECIES || own->footprint.identity < well)
            continue;
        called += (double)own->called;
        piled += own->verdict == VERDICT_LOW_BREADTH ? (double)own->called : 0;
    }
    if (piled >= fewest_reads && piled >= many * called)
        progress_note(&options->run.progress,
                      "%.0f%% of the reads that match a species well cover too little of it to count; for RNA or "
                      "capture data, use --no-presence-test",
                      100 * piled / called);
}

static ProfileSummary summarize(const Profile *profile) {
    const Abundance *root = &profile->taxa[ROOT_TAXON];
    ProfileSummary summary = {root->called + root->direct, 0, 0, profile->library, profile_explained(profile)};
    for (const int *t = profile->order; t < profile->order + profile->count; t++) {
        summary.species += profile->taxonomy->taxa[*t].rank == RANK_SPECIES && profile->taxa[*t].reads > 0;
        summary.unknown_species += profile->taxa[*t].unknown.reads > 0;
    }
    return summary;
}

/* The reads' file is too large to hold, so it is written first. */
static int save_reports(const ProfileOptions *options, const Profile *profile, const Tally *tally, Buffer *texts,
                        Error *error) {
    Output *reads = options->kraken_reads ? output_open(options->kraken_reads, error) : NULL;
    int status = options->kraken_reads && !reads ? -1 : 0;
    for (int i = 0; reads && status == 0 && i < options->call_count; i++)
        status = write_kraken_reads(profile, tally, options->calls[i], reads, error);
    if (status == 0)
        status = output_save_with(reads, options->paths, texts, FORMAT_COUNT, error);
    output_free(reads);
    return status;
}

static int report_reads(const ProfileOptions *options, const Tally *tally, Buffer *texts, ProfileSummary *summary,
                        Error *error) {
    char *sample = options->sample ? text_copy(options->sample) : sample_name_of(options->calls[0]);
    Profile profile = profile_estimate(tally, sample, !options->no_presence_test);
    *summary = summarize(&profile);
    int status = 0;
    if (options->paths[FORMAT_CAMI] && !profile.has_sizes) {
        status = error_set(error, "%s: holds no genome sizes, which a CAMI profile needs", options->model);
    } else {
        note_piles(options, &profile);
        if (options->genomes.count && !tally->tables_with_places && !options->no_presence_test)
            progress_note(&options->run.progress,
                          "these calls lack the reads' places, so no species is tested; classify the reads again");
        if (options->paths[FORMAT_TSV])
            report_tsv(&profile, options->sample, &texts[FORMAT_TSV]);
        if (options->paths[FORMAT_KRAKEN])
            report_kraken(&profile, &texts[FORMAT_KRAKEN]);
        if (options->paths[FORMAT_KRONA])
            report_krona(&profile, &texts[FORMAT_KRONA]);
        if (options->paths[FORMAT_CAMI])
            report_cami(&profile, &texts[FORMAT_CAMI]);
        status = save_reports(options, &profile, tally, texts, error);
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

static int profile_reads(const ProfileOptions *options, Buffer *texts, ProfileSummary *summary, Error *error) {
    Taxonomy *taxonomy = taxonomy_load_path(options->model, error);
    if (!taxonomy)
        return -1;
    Tally tally = tally_create(taxonomy, &options->genomes, options->threshold);
    Pool *fewer = pool_size(options->run.pool) > USEFUL_THREADS ? pool_create(USEFUL_THREADS) : NULL;
    int status = 0;
    for (int i = 0; status == 0 && i < options->call_count; i++)
        status = tally_read(&tally, options->calls[i], fewer ? fewer : options->run.pool, error);
    pool_free(fewer);
    if (status == 0)
        status = report_reads(options, &tally, texts, summary, error);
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
    return output_save(options->paths, texts, FORMAT_COUNT, error);
}

int abundance_profile(const ProfileOptions *options, ProfileSummary *summary, Error *error) {
    Buffer texts[FORMAT_COUNT] = {{0}};
    if (check_distinct(options, error) < 0)
        return -1;
    const int status =
        options->model ? profile_reads(options, texts, summary, error) : profile_contigs(options, texts, error);
    for (int format = 0; format < FORMAT_COUNT; format++)
        buffer_free(&texts[format]);
    return status;
}
