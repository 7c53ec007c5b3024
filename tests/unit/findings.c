/* Findings of parts, merged in any grouping, give the evidence that all the matches give when ranked in full. */
#include "lib/seeds/evidence.h"
#include "tests/unit/check.h"

enum { LABELS = 120, ROUNDS = 3000, PARTS = 5 };

static Taxonomy *random_taxonomy(Random *random) {
    Taxonomy *taxonomy = taxonomy_create();
    Error error;
    for (int i = 0; i < LABELS; i++) {
        const int species = (int)random_below(random, 48);
        char *name = text_printf("label%d", i);
        char *lineage = text_printf("d__D%d;o__O%d;f__F%d;g__G%d;s__S%d", species / 24, species / 12, species / 6,
                                    species / 3, species);
        CHECK(taxonomy_add(taxonomy, name, i < 2 ? "" : lineage, 0, i < 2, &error) == i);
        free(name);
        free(lineage);
    }
    taxonomy_link(taxonomy);
    return taxonomy;
}

static void check_leads(const Taxonomy *taxonomy, const Evidence *evidence, const Match *matches, size_t count) {
    const int score = evidence->match->counts.score;
    for (const Step *step = evidence->steps; step < evidence->steps + evidence->step_count; step++) {
        int rival = 0;
        for (const Match *match = matches; match < matches + count; match++)
            if (!taxon_within(taxonomy, taxonomy->labels[match->label].taxon, step->taxon) &&
                match->counts.score > rival)
                rival = match->counts.score;
        CHECK(step->tied == (rival == score));
        CHECK_NEAR(step->features[FEATURE_LOG_LEAD], log(1 + score - rival), 1e-5);
    }
}

int main(void) {
    Random random = test_random();
    Taxonomy *taxonomy = random_taxonomy(&random);
    Buffer scratch = {0}, record = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Match matches[LABELS];
        const size_t count = 1 + random_below(&random, 1 + random_below(&random, LABELS));
        for (size_t i = 0; i < count; i++)
            matches[i] = (Match){
                .label = (uint32_t)random_below(&random, LABELS),
                .genome = (uint32_t)i,
                .counts = {.score = (int)(80 + random_below(&random, 40)), .bases = 150, .squared_bases = 150 * 150},
                .bases = 150,
                .searched = 150,
                .distinctive = 1};
        Findings whole, merged, part;
        findings_clear(&whole);
        findings_clear(&merged);
        findings_add(&whole, taxonomy, matches, count, &scratch);
        for (size_t p = 0; p < PARTS; p++, record.length = 0) {
            findings_clear(&part);
            findings_add(&part, taxonomy, matches + count * p / PARTS, count * (p + 1) / PARTS - count * p / PARTS,
                         &scratch);
            findings_encode(&part, &record);
            CHECK(findings_add_encoded(&merged, taxonomy, record.data, &scratch));
        }
        Evidence expected, got;
        evidence_gather(taxonomy, &whole, 40, &expected);
        evidence_gather(taxonomy, &merged, 40, &got);
        CHECK(got.step_count == expected.step_count && got.match->genome == expected.match->genome);
        for (size_t s = 0; s < got.step_count; s++)
            for (size_t f = 0; f < FEATURE_COUNT; f++)
                CHECK(got.steps[s].features[f] == expected.steps[s].features[f]);
        if (!taxonomy->labels[got.match->label].host)
            check_leads(taxonomy, &got, matches, count);
    }
    buffer_free(&scratch);
    buffer_free(&record);
    taxonomy_free(taxonomy);
    return 0;
}
