#include "lib/contigs/prior.h"

#include <math.h>
#include <stdlib.h>

#include "lib/math/vector.h"

/* `unknown` has no share: it says that a contig is unlike every class, in any sample. */
static const int MIXED[] = {P_ORGANELLE, P_BACTERIA, P_ARCHAEA, P_EUKARYA, P_VIRUS};
enum { CLASSES = COUNT_OF(MIXED), LEVEL_BITS = 4, LEVELS = 1 << LEVEL_BITS, CELLS = 1 << CLASSES * LEVEL_BITS };
enum { ROUNDS = 100 };

/* The mix counts for nothing up to the first of these numbers of contigs, and in full from the second. */
#define FEW_CONTIGS 100.0
#define ENOUGH_CONTIGS 1000.0
/* No share is less, so that a clear contig of a class that is otherwise absent keeps its call. */
#define SHARE_FLOOR 0.005
/* A mean over fragments understates a long contig's evidence, so beyond this length the mix fades. */
#define FRAGMENT_BASES 5000.0
/* A call stands while the shares leave it this part of the cutoff. */
#define STANDING_PART 0.33

/* A cell has a level for each class: how often its probability must be doubled to pass the best one. */
void sample_mix_add(SampleMix *mix, const ContigCall *call) {
    const float *outputs = call->first_outputs;
    size_t best = vector_argmax(outputs, FIRST_OUTPUTS), cell = 0;
    if (call->first == CLASS_SHORT || best == P_UNKNOWN || outputs[best] == 0)
        return;
    for (size_t c = 0; c < CLASSES; c++) {
        int level = -ilogbf(fmaxf(outputs[MIXED[c]] / outputs[best], 0x1p-15F));
        cell |= (size_t)level << c * LEVEL_BITS;
    }
    if (!mix->histogram)
        mix->histogram = allocate(CELLS, sizeof *mix->histogram);
    mix->histogram[cell]++;
    mix->contigs++;
}

static void improve_shares(const SampleMix *mix, const uint32_t *cells, size_t count, double *shares) {
    double ratios[LEVELS] = {1}, found[CLASSES] = {0};
    for (int level = 1; level < LEVELS - 1; level++)
        ratios[level] = ldexp(M_SQRT2, -level);
    for (const uint32_t *cell = cells; cell < cells + count; cell++) {
        double parts[CLASSES], sum = 0;
        for (size_t c = 0; c < CLASSES; c++)
            sum += parts[c] = shares[c] * ratios[(*cell >> c * LEVEL_BITS) % LEVELS];
        for (size_t c = 0; c < CLASSES; c++)
            found[c] += parts[c] * (mix->histogram[*cell] / sum);
    }
    for (size_t c = 0; c < CLASSES; c++)
        shares[c] = (found[c] + 1) / (double)(mix->contigs + CLASSES);
}

void sample_mix_fit(SampleMix *mix) {
    if ((double)mix->contigs <= FEW_CONTIGS)
        return;
    uint32_t *cells = allocate(min_size(CELLS, mix->contigs), sizeof *cells);
    size_t count = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++)
        if (mix->histogram[cell])
            cells[count++] = cell;
    double shares[CLASSES] = {1, 1, 1, 1, 1};
    for (int round = 0; round < ROUNDS; round++)
        improve_shares(mix, cells, count, shares);
    double strength = fmin(1, log((double)mix->contigs / FEW_CONTIGS) / log(ENOUGH_CONTIGS / FEW_CONTIGS));
    for (size_t c = 0; c < CLASSES; c++)
        mix->weights[MIXED[c]] = strength * log(fmax(shares[c], SHARE_FLOOR));
    free(cells);
}

static void apply_shares(const SampleMix *mix, const ContigCall *call, float outputs[FIRST_OUTPUTS]) {
    double fading = fmax(1, (double)call->length / FRAGMENT_BASES), parts[CLASSES], before = 0, after = 0;
    for (size_t c = 0; c < CLASSES; c++) {
        before += call->first_outputs[MIXED[c]];
        after += parts[c] = call->first_outputs[MIXED[c]] * exp(mix->weights[MIXED[c]] / fading);
    }
    outputs[P_UNKNOWN] = call->first_outputs[P_UNKNOWN];
    for (size_t c = 0; c < CLASSES; c++)
        outputs[MIXED[c]] = after > 0 ? (float)(parts[c] / after * before) : 0;
}

/* Only a class to which the contig itself gives a chance; and never organelle, since stage 2 has not run. */
static bool may_settle_as(const ContigCall *call, ContigClass class) {
    bool is_open = call->first == CLASS_UNKNOWN ||
                   (call->first == CLASS_PROKARYA && (class == CLASS_BACTERIA || class == CLASS_ARCHAEA));
    return is_open && class != CLASS_ORGANELLE && stage_probability(call->first_outputs, class) >= MIN_CUTOFF;
}

ContigClass sample_mix_call(const SampleMix *mix, const ContigCall *call, double cutoff) {
    if (call->first == CLASS_SHORT || (double)mix->contigs <= FEW_CONTIGS)
        return final_class(call);
    float outputs[FIRST_OUTPUTS];
    apply_shares(mix, call, outputs);
    ContigClass mixed = stage_call(1, outputs, cutoff);
    if (may_settle_as(call, mixed))
        return mixed;
    /* Endosymbionts pass for organelles far more often than the probabilities say, so those must meet the cutoff. */
    double least = call->first == CLASS_ORGANELLE ? cutoff : STANDING_PART * cutoff;
    return stage_probability(outputs, call->first) > least ? final_class(call) : CLASS_UNKNOWN;
}

void sample_mix_free(SampleMix *mix) {
    free(mix->histogram);
}
