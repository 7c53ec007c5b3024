#include "lib/seeds/findings.h"

#include "lib/math/sort.h"

enum { HAS_BEST = 1, HAS_HOST = 2, MAX_COUNT = MOLECULE_MAX_WINDOWS * WINDOW_BASES };

_Static_assert(sizeof(Match) == 64, "a record has no padding");
_Static_assert(1 + 2 * sizeof(Match) + MAX_RIVALS * sizeof(Rival) <= UINT8_MAX, "a record's size is a byte");

/* The better rival has the lower key. Ties go to the first label. */
static uint64_t key_of(uint32_t label, int32_t score) {
    return (uint64_t)(INT32_MAX - score) << 32 | label;
}

static bool is_better(const Match *match, const Match *held) {
    if (match->counts.score != held->counts.score)
        return match->counts.score > held->counts.score;
    return match->label != held->label ? match->label < held->label : match->genome < held->genome;
}

/* keys[0] is the best label's. */
static void keep_rivals(Findings *findings, const Taxonomy *taxonomy, const uint64_t *keys, size_t count) {
    int clade = taxonomy->labels[findings->best.label].taxon; /* the lowest that holds all so far */
    int species[1 + RUNNERS_UP] = {taxon_up_to(taxonomy, clade, RANK_SPECIES)};
    size_t species_count = 1;
    findings->rival_count = 0;
    for (size_t i = 1; i < count && (clade != ROOT_TAXON || species_count < COUNT_OF(species)); i++) {
        const int taxon = taxonomy->labels[(uint32_t)keys[i]].taxon;
        bool kept = !taxon_within(taxonomy, taxon, clade), is_new = species_count < COUNT_OF(species);
        while (!taxon_within(taxonomy, taxon, clade))
            clade = taxonomy->taxa[clade].parent;
        const int own_species = taxon_up_to(taxonomy, taxon, RANK_SPECIES);
        for (size_t s = 0; s < species_count; s++)
            is_new &= species[s] != own_species;
        if (is_new)
            species[species_count++] = own_species;
        if (kept || is_new)
            findings->rivals[findings->rival_count++] =
                (Rival){(uint32_t)keys[i], INT32_MAX - (int32_t)(keys[i] >> 32)};
    }
}

static void add(Findings *findings, const Taxonomy *taxonomy, const Match *matches, size_t match_count,
                const Rival *rivals, size_t rival_count, Buffer *scratch) {
    uint64_t *keys = (uint64_t *)buffer_reserve(scratch, (match_count + 1 + 2 * (size_t)MAX_RIVALS) * sizeof *keys);
    size_t count = 0;
    if (findings->best.counts.score)
        keys[count++] = key_of(findings->best.label, findings->best.counts.score);
    for (size_t i = 0; i < findings->rival_count; i++)
        keys[count++] = key_of(findings->rivals[i].label, findings->rivals[i].score);
    for (size_t i = 0; i < rival_count; i++)
        keys[count++] = key_of(rivals[i].label, rivals[i].score);
    for (const Match *match = matches; match < matches + match_count; match++) {
        const bool host = taxonomy->labels[match->label].host;
        Match *held = host ? &findings->host : &findings->best;
        if (is_better(match, held))
            *held = *match;
        if (!host)
            keys[count++] = key_of(match->label, match->counts.score);
    }
    if (count > 1) {
        sort_keys(keys, count);
        keep_rivals(findings, taxonomy, keys, count);
    }
}

void findings_add(Findings *findings, const Taxonomy *taxonomy, const Match *matches, size_t count, Buffer *scratch) {
    add(findings, taxonomy, matches, count, NULL, 0, scratch);
}

void findings_encode(const Findings *findings, Buffer *bytes) {
    const size_t start = bytes->length;
    const int has = (findings->best.counts.score ? HAS_BEST : 0) | (findings->host.counts.score ? HAS_HOST : 0);
    buffer_char(bytes, 0);
    if (has)
        buffer_char(bytes, (char)has);
    if (has & HAS_BEST)
        buffer_append(bytes, &findings->best, sizeof(Match));
    if (has & HAS_HOST)
        buffer_append(bytes, &findings->host, sizeof(Match));
    buffer_append(bytes, findings->rivals, findings->rival_count * sizeof(Rival));
    bytes->data[start] = (char)(bytes->length - start - 1);
}

static bool is_sound(const Taxonomy *taxonomy, uint32_t label, int32_t score, bool host) {
    return label < taxonomy->label_count && taxonomy->labels[label].host == host && score > 0 && score <= MAX_COUNT;
}

bool findings_add_encoded(Findings *findings, const Taxonomy *taxonomy, const char *record, Buffer *scratch) {
    const size_t size = findings_record_bytes(record) - 1;
    if (size == 0)
        return true;
    const bool has_best = record[1] & HAS_BEST, has_host = record[1] & HAS_HOST;
    const size_t match_count = (size_t)has_best + has_host, rivals_at = 1 + match_count * sizeof(Match);
    const size_t rival_count = (size - rivals_at) / sizeof(Rival);
    if (size < rivals_at || (size - rivals_at) % sizeof(Rival) || rival_count > (has_best ? MAX_RIVALS : 0))
        return false;
    Match matches[2];
    Rival rivals[MAX_RIVALS];
    memcpy(matches, record + 2, match_count * sizeof(Match));
    memcpy(rivals, record + 1 + rivals_at, rival_count * sizeof(Rival));
    bool sound = true;
    for (size_t i = 0; i < match_count; i++)
        sound &= is_sound(taxonomy, matches[i].label, matches[i].counts.score, i > 0 || !has_best);
    for (size_t i = 0; i < rival_count; i++)
        sound &= is_sound(taxonomy, rivals[i].label, rivals[i].score, false);
    if (sound)
        add(findings, taxonomy, matches, match_count, rivals, rival_count, scratch);
    return sound;
}
