#include "lib/taxa/read_call.h"

#include <stdlib.h>

/* Even 50,000 labels below this add up to less than half a step of confidence. */
static const float NEGLIGIBLE = 1e-9F;

typedef struct {
    float mass;
    int likeliest_child; /* 0 for none */
} Clade;

struct CallScratch {
    const Taxonomy *taxonomy;
    Clade *clades; /* all zero between calls */
    int *touched;
};

void read_call_settle(const Taxonomy *taxonomy, ReadCall *call, double threshold) {
    while (call->taxon != ROOT_TAXON) {
        const Taxon *taxon = &taxonomy->taxa[call->taxon];
        if ((double)confidence_steps(call->confidence[taxon->rank]) / CONFIDENCE_STEPS > threshold)
            return;
        call->taxon = taxon->parent;
    }
}

CallScratch *call_scratch_create(const Taxonomy *taxonomy) {
    CallScratch *scratch = allocate(1, sizeof *scratch);
    *scratch = (CallScratch){taxonomy, allocate(taxonomy->taxon_count, sizeof(Clade)),
                             allocate(taxonomy->taxon_count, sizeof(int))};
    return scratch;
}

void call_scratch_free(CallScratch *scratch) {
    if (!scratch)
        return;
    free(scratch->clades);
    free(scratch->touched);
    free(scratch);
}

ReadCall read_call_decide(CallScratch *scratch, const float *probabilities, size_t count, double threshold) {
    const Taxonomy *taxonomy = scratch->taxonomy;
    const Taxon *taxa = taxonomy->taxa;
    Clade *clades = scratch->clades;
    size_t touched = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(probabilities[i] > NEGLIGIBLE))
            continue;
        for (int t = taxonomy->labels[i].taxon; t != ROOT_TAXON; t = taxa[t].parent) {
            if (clades[t].mass == 0)
                scratch->touched[touched++] = t;
            clades[t].mass += probabilities[i];
            int *likeliest = &clades[taxa[t].parent].likeliest_child;
            if (clades[t].mass > clades[*likeliest].mass)
                *likeliest = t;
        }
    }
    ReadCall call = {0};
    for (int t = clades[ROOT_TAXON].likeliest_child; t; t = clades[t].likeliest_child) {
        call.taxon = t;
        call.confidence[taxa[t].rank] = clades[t].mass;
    }
    clades[ROOT_TAXON] = (Clade){0};
    while (touched)
        clades[scratch->touched[--touched]] = (Clade){0};
    read_call_settle(taxonomy, &call, threshold);
    return call;
}
