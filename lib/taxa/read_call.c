#include "lib/taxa/read_call.h"

/* Even 50,000 labels below this add up to less than half a step of confidence. */
static const float NEGLIGIBLE = 1e-9F;

typedef struct {
    float mass;
    int likeliest_child; /* 0 for none */
} Clade;

size_t call_scratch_bytes(const Taxonomy *taxonomy) {
    return taxonomy->taxon_count * (sizeof(Clade) + sizeof(int));
}

void read_call_settle(const Taxonomy *taxonomy, ReadCall *call, double threshold) {
    while (call->taxon != ROOT_TAXON) {
        const Taxon *taxon = &taxonomy->taxa[call->taxon];
        if ((double)confidence_steps(call->confidence[taxon->rank]) / CONFIDENCE_STEPS > threshold)
            return;
        call->taxon = taxon->parent;
    }
}

ReadCall read_call_decide(const Taxonomy *taxonomy, void *scratch, const float *probabilities, size_t count,
                          double threshold) {
    const Taxon *taxa = taxonomy->taxa;
    Clade *clades = scratch;
    int *touched_taxa = (int *)(clades + taxonomy->taxon_count);
    size_t touched = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(probabilities[i] > NEGLIGIBLE))
            continue;
        for (int t = taxonomy->labels[i].taxon; t != ROOT_TAXON; t = taxa[t].parent) {
            if (clades[t].mass == 0)
                touched_taxa[touched++] = t;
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
        clades[touched_taxa[--touched]] = (Clade){0};
    read_call_settle(taxonomy, &call, threshold);
    return call;
}
