#include "lib/taxa/reports.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "lib/taxa/matrix.h"

/* Krona and MultiQC paste names into their pages as they are. */
static const char MARKUP[] = "<>\"&";

static void append_name(Buffer *text, const char *name, const char *unsafe) {
    for (; *name; name++)
        buffer_char(text, (char)(strchr(unsafe, *name) ? '_' : *name));
}

/* Fills path, by rank, with the taxon and its ancestors; other ranks get the root. */
static void find_path(const Profile *profile, int taxon, int path[RANK_COUNT]) {
    memset(path, 0, RANK_COUNT * sizeof *path);
    for (; taxon != ROOT_TAXON; taxon = profile->taxonomy->taxa[taxon].parent)
        path[profile->taxonomy->taxa[taxon].rank] = taxon;
}

static double all_reads(const Profile *profile) {
    return (double)(profile->taxa[ROOT_TAXON].called + profile->taxa[ROOT_TAXON].direct);
}

/* A sample without reads counts as wholly unclassified, since readers check that the shares add up. */
static double percent_unclassified(const Profile *profile) {
    return 100 - percent((double)profile->taxa[ROOT_TAXON].called, all_reads(profile));
}

static void append_lineage(const Profile *profile, int taxon, Buffer *text) {
    int path[RANK_COUNT];
    find_path(profile, taxon, path);
    Lineage lineage = {0};
    for (int rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        lineage.names[rank] = path[rank] ? profile->taxonomy->taxa[path[rank]].name : NULL;
    lineage_format(&lineage, text);
}

static void append_percent(bool known, double part, double whole, Buffer *text) {
    if (known)
        buffer_format(text, "\t%.6f", percent(part, whole));
    else
        buffer_text(text, "\tNA");
}

static void append_tsv_row(const Profile *profile, int t, const Abundance *rank_total, Buffer *text) {
    const Taxon *taxon = &profile->taxonomy->taxa[t];
    const Abundance *own = &profile->taxa[t];
    buffer_format(text, "%s\t%s\t%" PRIu32 "\t%" PRIu64 "\t%" PRIu64 "\t%.2f\t%.6f", taxon->name,
                  RANK_NAMES[taxon->rank], own->taxid, own->called, own->direct, own->reads,
                  percent(own->reads, all_reads(profile)));
    bool microbe = taxon->rank != RANK_HOST;
    append_percent(microbe, own->reads, rank_total->reads, text);
    append_percent(microbe && profile->has_sizes, own->copies, rank_total->copies, text);
    append_percent(microbe, own->adjusted, rank_total->adjusted, text);
    buffer_char(text, '\t');
    append_lineage(profile, t, text);
}

void report_tsv(const Profile *profile, bool with_sample, Buffer *text) {
    Abundance totals[RANK_COUNT] = {{0}};
    for (size_t i = 1; i < profile->count; i++) {
        int t = profile->order[i];
        Abundance *total = &totals[profile->taxonomy->taxa[t].rank];
        total->reads += profile->taxa[t].reads;
        total->adjusted += profile->taxa[t].adjusted;
        total->copies += profile->taxa[t].copies;
    }
    buffer_format(text,
                  "taxon\trank\ttaxid\tcalled_reads\tdirect_reads\treads\tpercent_all\tpercent_classified\t"
                  "percent_genomes\tpercent_adjusted\tlineage%s\n",
                  with_sample ? "\tsample" : "");
    uint64_t unclassified = profile->taxa[ROOT_TAXON].direct;
    for (size_t i = 0; i < profile->count; i++) {
        int t = profile->order[i];
        if (t == ROOT_TAXON)
            buffer_format(text,
                          "unclassified\tunclassified\t0\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 ".00\t%.6f\tNA\tNA\tNA\t",
                          unclassified, unclassified, unclassified, percent_unclassified(profile));
        else
            append_tsv_row(profile, t, &totals[profile->taxonomy->taxa[t].rank], text);
        if (with_sample)
            buffer_format(text, "\t%s", profile->sample);
        buffer_char(text, '\n');
    }
}

void report_kraken(const Profile *profile, Buffer *text) {
    static const char *const codes[RANK_COUNT] = {"R", "D", "P", "C", "O", "F", "G", "S", "S1", "R1"};
    const Taxon *taxa = profile->taxonomy->taxa;
    uint64_t unclassified = profile->taxa[ROOT_TAXON].direct;
    buffer_format(text, "%6.2f\t%" PRIu64 "\t%" PRIu64 "\tU\t0\tunclassified\n", percent_unclassified(profile),
                  unclassified, unclassified);
    for (size_t i = 0; i < profile->count; i++) {
        int t = profile->order[i];
        const Abundance *own = &profile->taxa[t];
        buffer_format(text, "%6.2f\t%" PRIu64 "\t%" PRIu64 "\t%s\t%" PRIu32 "\t",
                      percent((double)own->called, all_reads(profile)), own->called, t == ROOT_TAXON ? 0 : own->direct,
                      codes[taxa[t].rank], own->taxid);
        for (int above = taxa[t].parent; above >= 0; above = taxa[above].parent)
            buffer_text(text, "  ");
        append_name(text, t == ROOT_TAXON ? "root" : taxa[t].name, MARKUP);
        buffer_char(text, '\n');
    }
}

void report_krona(const Profile *profile, Buffer *text) {
    buffer_format(text, "%" PRIu64 "\tunclassified\n", profile->taxa[ROOT_TAXON].direct);
    for (size_t i = 1; i < profile->count; i++) {
        int t = profile->order[i];
        if (!profile->taxa[t].direct)
            continue;
        int path[RANK_COUNT];
        find_path(profile, t, path);
        buffer_unsigned(text, profile->taxa[t].direct);
        for (int rank = RANK_DOMAIN; rank < RANK_COUNT; rank++)
            if (path[rank]) {
                buffer_char(text, '\t');
                append_name(text, profile->taxonomy->taxa[path[rank]].name, MARKUP);
            }
        buffer_char(text, '\n');
    }
}

static const char *cami_rank(int rank) {
    return rank == RANK_DOMAIN ? "superkingdom" : RANK_NAMES[rank];
}

/* Shares are rounded down to whole parts in 1e8, so that children never add up to more than their parent. */
static void append_cami_row(const Profile *profile, int taxon, Buffer *text) {
    static const double PARTS_PER_PERCENT = 1e6;
    static const double ROUNDING_NOISE = 1e-6;
    int last = (int)profile->taxonomy->taxa[taxon].rank;
    int path[RANK_COUNT];
    find_path(profile, taxon, path);
    buffer_format(text, "%" PRIu32 "\t%s", profile->taxa[taxon].taxid, cami_rank(last));
    for (int rank = RANK_DOMAIN; rank <= last; rank++) {
        buffer_char(text, rank == RANK_DOMAIN ? '\t' : '|');
        if (path[rank])
            buffer_unsigned(text, profile->taxa[path[rank]].taxid);
    }
    for (int rank = RANK_DOMAIN; rank <= last; rank++) {
        buffer_char(text, rank == RANK_DOMAIN ? '\t' : '|');
        append_name(text, path[rank] ? profile->taxonomy->taxa[path[rank]].name : "", "|");
    }
    double share = percent(profile->taxa[taxon].copies, profile->taxa[ROOT_TAXON].copies);
    buffer_format(text, "\t%.6f\n", floor(share * PARTS_PER_PERCENT + ROUNDING_NOISE) / PARTS_PER_PERCENT);
}

void report_cami(const Profile *profile, Buffer *text) {
    buffer_text(text, "@SampleID:");
    /* The format allows no other characters here. */
    for (const char *c = profile->sample; *c; c++)
        buffer_char(text, (char)(isalnum((unsigned char)*c) || *c == '.' ? *c : '_'));
    buffer_text(text, "\n@Version:0.10.0\n@Ranks");
    for (int rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        buffer_format(text, "%c%s", rank == RANK_DOMAIN ? ':' : '|', cami_rank(rank));
    buffer_text(text, "\n@@TAXID\tRANK\tTAXPATH\tTAXPATHSN\tPERCENTAGE\n");
    for (Rank rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        for (size_t i = 1; i < profile->count; i++)
            if (profile->taxonomy->taxa[profile->order[i]].rank == rank)
                append_cami_row(profile, profile->order[i], text);
}
