/* What a call needs of a read's matches, in little room. Parts' findings can be merged in any order and grouping, and
 * give what all their matches would at once. */
#ifndef DIADEM_SEEDS_FINDINGS_H
#define DIADEM_SEEDS_FINDINGS_H

#include "lib/seeds/match.h"
#include "lib/taxa/taxonomy.h"

enum { RUNNERS_UP = 4, MAX_RIVALS = RUNNERS_UP + RANK_COUNT };

typedef struct {
    uint32_t label;
    int32_t score;
} Rival;

/* A score of 0 is no match. Call findings_clear first. */
typedef struct {
    Match best, host; /* the best of the microbes, and of the hosts */
    uint32_t rival_count;
    /* Best first: the best label outside each taxon above `best`, and that of each of the next RUNNERS_UP species. */
    Rival rivals[MAX_RIVALS];
} Findings;

static inline void findings_clear(Findings *findings) {
    findings->best.counts.score = findings->host.counts.score = 0;
    findings->rival_count = 0;
}

void findings_add(Findings *findings, const Taxonomy *taxonomy, const Match *matches, size_t count, Buffer *scratch);

/* Appends the record of the evidence stream, whose first byte is the size of the rest. */
void findings_encode(const Findings *findings, Buffer *bytes);

/* Adds the findings of a record. Returns false if it is damaged. */
MUST_CHECK bool findings_add_encoded(Findings *findings, const Taxonomy *taxonomy, const char *record, Buffer *scratch);

static inline size_t findings_record_bytes(const char *record) {
    return 1 + (size_t)(uint8_t)*record;
}

#endif
