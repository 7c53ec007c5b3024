#include "lib/taxa/reports.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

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
static double percent_unclassified(const Profile *profile, double reads) {
    return all_reads(profile) > 0 ? percent(reads, all_reads(profile)) : 100;
}

/* species is NULL, or the name of an unknown one below the taxon. */
static void append_lineage(const Profile *profile, int taxon, char *species, Buffer *text) {
    int path[RANK_COUNT];
    find_path(profile, taxon, path);
    Lineage lineage = {.names[RANK_SPECIES] = species};
    for (int rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        if (path[rank])
            lineage.names[rank] = profile->taxonomy->taxa[path[rank]].name;
    lineage_format(&lineage, text);
}

static void append_percent(bool known, double part, double whole, Buffer *text) {
    if (known)
        buffer_format(text, "\t%.6f", percent(part, whole));
    else
        buffer_text(text, "\tNA");
}

typedef struct {
    const Profile *profile;
    bool with_sample;
    double percent_known;
    Abundance totals[RANK_COUNT];
    Buffer *text;
} TsvReport;

/* As far as the status. */
static void append_figures(const TsvReport *report, const char *name, Rank rank, const Abundance *own) {
    const Profile *profile = report->profile;
    const bool is_microbe = rank != RANK_HOST && rank != RANK_ROOT;
    buffer_format(report->text, "%s\t%s\t%" PRIu32 "\t%" PRIu64 "\t%" PRIu64 "\t%.2f\t%.6f", name, RANK_NAMES[rank],
                  own->taxid, own->called, own->direct, own->reads,
                  rank == RANK_ROOT ? percent_unclassified(profile, own->reads)
                                    : percent(own->reads, all_reads(profile)));
    append_percent(is_microbe, own->reads, report->totals[rank].reads, report->text);
    append_percent(is_microbe && profile->has_sizes, own->copies, report->totals[rank].copies, report->text);
    buffer_format(report->text, "\t%s\t", VERDICT_NAMES[own->verdict]);
}

/* What follows the lineage. */
static void append_evidence(const TsvReport *report, const Footprint *footprint, const char *nearest) {
    if (report->with_sample)
        buffer_format(report->text, "\t%s", report->profile->sample);
    if (footprint->measured)
        buffer_format(report->text, "\t%.5f\t%.5f\t%.4f", footprint->depth, footprint->breadth, footprint->identity);
    else
        buffer_text(report->text, "\tNA\tNA\tNA");
    buffer_format(report->text, "\t%s\t%s\t%.2f\n", nearest, LIBRARY_NAMES[report->profile->library],
                  report->percent_known);
}

static void append_unknown(const TsvReport *report, int t) {
    const Taxonomy *taxonomy = report->profile->taxonomy;
    const UnknownSpecies *own = &report->profile->taxa[t].unknown;
    char *name = unknown_species_name(&taxonomy->taxa[t]);
    append_figures(
        report, name, RANK_SPECIES,
        &(Abundance){.reads = own->reads, .copies = own->copies, .verdict = VERDICT_UNKNOWN, .taxid = own->taxid});
    append_lineage(report->profile, unknown_species_parent(taxonomy, t), name, report->text);
    append_evidence(report, &own->footprint, taxonomy->labels[own->nearest].name);
    free(name);
}

/* An unknown species comes first in its genus or family, or just before the species that it is beside. */
static void append_taxon(const TsvReport *report, int t) {
    const Taxon *taxon = &report->profile->taxonomy->taxa[t];
    const Abundance *own = &report->profile->taxa[t];
    if (own->unknown.reads > 0 && taxon->rank == RANK_SPECIES)
        append_unknown(report, t);
    append_figures(report, taxon->name, taxon->rank, own);
    append_lineage(report->profile, t, NULL, report->text);
    append_evidence(report, &own->footprint, "");
    if (own->unknown.reads > 0 && taxon->rank != RANK_SPECIES)
        append_unknown(report, t);
}

void report_tsv(const Profile *profile, bool with_sample, Buffer *text) {
    TsvReport report = {profile, with_sample, profile_explained(profile).known, .text = text};
    for (size_t i = 1; i < profile->count; i++) {
        const Abundance *own = &profile->taxa[profile->order[i]];
        Abundance *total = &report.totals[profile->taxonomy->taxa[profile->order[i]].rank];
        total->reads += own->reads;
        total->copies += own->copies;
        report.totals[RANK_SPECIES].reads += own->unknown.reads;
        report.totals[RANK_SPECIES].copies += own->unknown.copies;
    }
    buffer_format(text,
                  "taxon\trank\ttaxid\tcalled_reads\tdirect_reads\treads\tpercent_all\tpercent_classified\t"
                  "percent_genomes\tstatus\tlineage%s\tdepth\tbreadth\tidentity\tnearest\tlibrary\tpercent_known\n",
                  with_sample ? "\tsample" : "");
    const Abundance *root = &profile->taxa[ROOT_TAXON];
    append_figures(&report, RANK_NAMES[RANK_ROOT], RANK_ROOT,
                   &(Abundance){.called = root->direct, .direct = root->direct, .reads = root->direct_reads});
    append_evidence(&report, &(Footprint){0}, "");
    for (size_t i = 1; i < profile->count; i++)
        append_taxon(&report, profile->order[i]);
}

static void append_kraken_row(const Profile *profile, uint64_t reads, uint64_t direct, const char *code, uint32_t taxid,
                              int depth, const char *name, Buffer *text) {
    buffer_format(text, "%6.2f\t%" PRIu64 "\t%" PRIu64 "\t%s\t%" PRIu32 "\t%*s",
                  percent((double)reads, all_reads(profile)), reads, direct, code, taxid, 2 * depth, "");
    append_name(text, name, MARKUP);
    buffer_char(text, '\n');
}

static void append_kraken_hosts(const Profile *profile, bool chordates, Buffer *text) {
    const Taxonomy *taxonomy = profile->taxonomy;
    Buffer rows = {0};
    uint64_t reads = 0;
    for (const int *t = profile->order; t < profile->order + profile->count; t++) {
        const Abundance *own = &profile->taxa[*t];
        if (taxonomy->taxa[*t].rank != RANK_HOST || is_chordate_host(taxonomy, *t) != chordates)
            continue;
        append_kraken_row(profile, own->upheld, own->upheld, "S", own->taxid, 1 + chordates, taxonomy->taxa[*t].name,
                          &rows);
        reads += own->upheld;
    }
    if (reads && chordates)
        append_kraken_row(profile, reads, 0, "P", CHORDATA_TAXID, 1, "Chordata", text);
    buffer_append(text, rows.data, rows.length);
    buffer_free(&rows);
}

void report_kraken(const Profile *profile, Buffer *text) {
    static const char *const codes[RANK_HOST] = {"R", "D", "P", "C", "O", "F", "G", "S", "S1"};
    const Taxon *taxa = profile->taxonomy->taxa;
    const Abundance *root = &profile->taxa[ROOT_TAXON];
    buffer_format(text, "%6.2f\t%" PRIu64 "\t%" PRIu64 "\tU\t0\tunclassified\n",
                  percent_unclassified(profile, (double)root->upheld_direct), root->upheld_direct, root->upheld_direct);
    append_kraken_row(profile, root->upheld, 0, "R", root->taxid, 0, "root", text);
    for (size_t i = 1; i < profile->count; i++) {
        const int t = profile->order[i];
        const Abundance *own = &profile->taxa[t];
        int depth = 0;
        for (int above = taxa[t].parent; above >= 0; above = taxa[above].parent)
            depth++;
        if (own->upheld && taxa[t].rank != RANK_HOST)
            append_kraken_row(profile, own->upheld, own->upheld_direct, codes[taxa[t].rank], own->taxid, depth,
                              taxa[t].name, text);
    }
    append_kraken_hosts(profile, true, text);
    append_kraken_hosts(profile, false, text);
}

void report_krona(const Profile *profile, Buffer *text) {
    buffer_format(text, "%" PRIu64 "\tunclassified\n", profile->taxa[ROOT_TAXON].upheld_direct);
    for (size_t i = 1; i < profile->count; i++) {
        int t = profile->order[i];
        if (!profile->taxa[t].upheld_direct)
            continue;
        int path[RANK_COUNT];
        find_path(profile, t, path);
        buffer_unsigned(text, profile->taxa[t].upheld_direct);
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
            if (profile->taxonomy->taxa[profile->order[i]].rank == rank && profile->taxa[profile->order[i]].reads > 0)
                append_cami_row(profile, profile->order[i], text);
}
