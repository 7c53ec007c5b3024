#include "lib/taxa/lineage.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <strings.h>

#include "lib/base/names.h"
#include "lib/taxa/plain_lineage.h"

const char *const RANK_NAMES[RANK_COUNT + 1] = {"unclassified", "domain",  "phylum", "class", "order", "family",
                                                "genus",        "species", "strain", "host",  NULL};

const char *const LINEAGE_RANKS[] = {"domain", "phylum",  "class",  "order", "family",
                                     "genus",  "species", "strain", NULL};

static const char *const PREFIXES[RANK_COUNT] = {"r__", "d__", "p__", "c__", "o__", "f__", "g__", "s__", "t__", ""};

int rank_find(const char *name) {
    return word_index(name, RANK_NAMES);
}

const char *rank_prefix(Rank rank) {
    return PREFIXES[rank];
}

int check_cell_name(const char *name, Error *error) {
    if (*name && strchr("=+-@#\"", *name))
        return error_set(error,
                         "the name \"%s\" begins with %c, which spreadsheets and table readers act on; rename it", name,
                         *name);
    for (const char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c))
            return error_set(error, "the name \"%s\" holds a control character", name);
    return 0;
}

char name_fold(char letter) {
    return (char)(letter == '_' ? ' ' : tolower((unsigned char)letter));
}

bool same_name(const char *a, const char *b) {
    for (; *a && name_fold(*a) == name_fold(*b); a++)
        b++;
    return !*a && !*b;
}

static char *trimmed(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length && text[length - 1] == ' ';)
        text[--length] = '\0';
    return text;
}

static bool is_gap(const char *name) {
    static const char *const gaps[] = {"", "-", "NA", "N/A", "none", "unknown", "unclassified", "unassigned", NULL};
    return word_index(name, gaps) >= 0;
}

/* A kingdom stands for the domain where none is given. Below a domain it is skipped, as the root is. */
static int prefix_rank(const char *field, const Lineage *lineage) {
    if (strncasecmp(field, "sk__", 4) == 0)
        return RANK_DOMAIN;
    if (strncasecmp(field, "k__", 3) == 0)
        return lineage->names[RANK_DOMAIN] ? RANK_ROOT : RANK_DOMAIN;
    for (int rank = RANK_ROOT; rank <= RANK_STRAIN; rank++)
        if (strncasecmp(field, PREFIXES[rank], 3) == 0)
            return rank;
    return -1;
}

const char *without_candidatus(const char *name) {
    static const char word[] = "Candidatus ";
    return strncmp(name, word, strlen(word)) == 0 ? name + strlen(word) : name;
}

void lineage_set(Lineage *lineage, Rank rank, const char *name, uint32_t taxid) {
    if (rank == RANK_ROOT || lineage->names[rank] || is_gap(name))
        return;
    /* Greengenes writes "g__Escherichia; s__coli". */
    const char *genus = lineage->names[RANK_GENUS];
    bool epithet = rank == RANK_SPECIES && genus && isupper((unsigned char)genus[0]) &&
                   !name[strspn(name, "abcdefghijklmnopqrstuvwxyz")];
    lineage->names[rank] = epithet ? text_printf("%s %s", genus, name) : text_copy(name);
    lineage->taxids[rank] = taxid;
    for (char *c = lineage->names[rank]; (c = strpbrk(c, ";|"));)
        *c = '_';
}

static int parse_prefixed(char *rest, Lineage *lineage, Error *error) {
    int last = RANK_ROOT;
    while (rest) {
        char *field = trimmed(strsep(&rest, ";|"));
        if (is_gap(field) || strcasecmp(field, "root") == 0 || strcmp(field, "__") == 0)
            continue;
        int rank = prefix_rank(field, lineage);
        if (rank < 0)
            return error_set(error, "\"%s\" in the lineage has none of the prefixes d__ p__ c__ o__ f__ g__ s__ t__",
                             field);
        if (rank == RANK_ROOT)
            continue;
        if (rank <= last && (rank != RANK_DOMAIN || last != RANK_DOMAIN || lineage->names[rank]))
            return error_set(error, "\"%s\" is out of order in the lineage, which runs from domain to species", field);
        last = rank;
        lineage_set(lineage, (Rank)rank, trimmed(strstr(field, "__") + 2), 0);
    }
    return 0;
}

static int parse_plain(char *rest, Lineage *lineage, Error *error) {
    static const char unplaced[] = "Unclassified "; /* GTDB-Tk's word for a genome of which it knows only the domain */
    if (strncasecmp(rest, unplaced, strlen(unplaced)) == 0 && !strpbrk(rest, ";|"))
        rest += strlen(unplaced);
    char **names = allocate(strlen(rest) + 1, sizeof *names);
    size_t count = 0;
    while (rest)
        names[count++] = trimmed(strsep(&rest, ";|"));
    count -= count > 1 && count != RANK_SPECIES && !*names[count - 1];
    const char *by_rank[RANK_COUNT] = {0};
    const int status = rank_plain_names(names, count, by_rank, error);
    for (Rank rank = RANK_DOMAIN; status == 0 && rank <= RANK_SPECIES; rank++)
        lineage_set(lineage, rank, by_rank[rank] ? by_rank[rank] : "", 0);
    free((void *)names);
    return status;
}

int lineage_parse(const char *text, Lineage *lineage, Error *error) {
    *lineage = (Lineage){0};
    char *copy = text_copy(text);
    char *fields = trimmed(copy);
    int status = is_gap(fields) ? 0 : (strstr(fields, "__") ? parse_prefixed : parse_plain)(fields, lineage, error);
    free(copy);
    for (int rank = 0; rank < RANK_COUNT && status == 0; rank++)
        status = lineage->names[rank] ? check_cell_name(lineage->names[rank], error) : 0;
    return status;
}

void lineage_cut(Lineage *lineage, Rank last) {
    for (Rank rank = last + 1; rank < RANK_COUNT; rank++) {
        free(lineage->names[rank]);
        lineage->names[rank] = NULL;
        lineage->taxids[rank] = 0;
    }
}

void lineage_free(Lineage *lineage) {
    lineage_cut(lineage, RANK_ROOT);
}

Rank lineage_depth(const Lineage *lineage) {
    Rank rank = RANK_STRAIN;
    while (rank > RANK_ROOT && !lineage->names[rank])
        rank--;
    return rank;
}

void lineage_format(const Lineage *lineage, Buffer *text) {
    const char *separator = "";
    for (int rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        if (lineage->names[rank]) {
            buffer_format(text, "%s%s%s", separator, PREFIXES[rank], lineage->names[rank]);
            separator = ";";
        }
}

void lineage_format_taxids(const Lineage *lineage, Buffer *text) {
    bool any = false;
    for (int rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        any |= lineage->taxids[rank] != 0;
    const char *separator = "";
    for (int rank = RANK_DOMAIN; any && rank <= RANK_STRAIN; rank++)
        if (lineage->names[rank]) {
            buffer_format(text, "%s%" PRIu32, separator, lineage->taxids[rank]);
            separator = ";";
        }
}

/* Data frames write whole numbers as "562.0" when a column has gaps. */
int taxid_parse(const char *text, uint32_t *taxid, Error *error) {
    *taxid = 0;
    if (word_index(text, WORDS("", "-", "NA", "NaN", "N/A", "none")) >= 0)
        return 0;
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    if (end == text || (*end && strcmp(end, ".0") != 0) || value < 0 || value > UINT32_MAX)
        return error_set(error, "\"%s\" is not a taxid", text);
    *taxid = (uint32_t)value;
    return 0;
}

int lineage_parse_taxids(const char *text, Lineage *lineage, Error *error) {
    char *copy = text_copy(text), *rest = *text ? copy : NULL;
    int status = 0;
    bool fits = true;
    for (int rank = RANK_DOMAIN; *text && fits && status == 0 && rank <= RANK_STRAIN; rank++)
        if (lineage->names[rank] && (fits = rest != NULL))
            status = taxid_parse(trimmed(strsep(&rest, ";|")), &lineage->taxids[rank], error);
    if (status == 0 && (rest || !fits))
        status = error_set(error, "\"%s\" is not a taxid for each name of the lineage", text);
    free(copy);
    return status;
}

Lineage lineage_copy(const Lineage *lineage, Rank last) {
    Lineage copy = {0};
    for (Rank rank = RANK_DOMAIN; rank <= last; rank++) {
        copy.names[rank] = lineage->names[rank] ? text_copy(lineage->names[rank]) : NULL;
        copy.taxids[rank] = lineage->taxids[rank];
    }
    return copy;
}
