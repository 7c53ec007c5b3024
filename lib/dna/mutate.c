#include "lib/dna/mutate.h"

#include <string.h>

#include "lib/base/memory.h"
#include "lib/dna/bases.h"

enum { CODON = 3, WORST_CYCLE = 150 };
#define FIRST_CYCLE_ERRORS 0.001
#define WORST_CYCLE_ERRORS 0.005

static char complement(char base) {
    return base_letter(base_bits(base) ^ 2);
}

void reverse_complement(char *bases, size_t length) {
    for (size_t i = 0; 2 * i < length; i++) {
        char left = bases[i];
        bases[i] = complement(bases[length - 1 - i]);
        bases[length - 1 - i] = complement(left);
    }
}

static char other_base(char base, Random *random) {
    return base_letter(base_bits(base) + 1 + (unsigned)random_below(random, 3));
}

/* How many bases pass unchanged, at most `limit`: one draw for each change instead of one for each base. */
static size_t unchanged_run(double rate, size_t limit, Random *random) {
    double run = rate > 0 ? log(1 - (double)random_unit(random)) / log1p(-rate) : INFINITY;
    return run < (double)limit ? (size_t)run : limit;
}

void mutate_bases(char *bases, size_t length, double divergence, double wobble_share, Random *random) {
    const double anywhere = divergence * (1 - wobble_share), in_wobble = fmin(1, CODON * divergence * wobble_share);
    for (size_t i = 0; (i += unchanged_run(anywhere, length, random)) < length; i++)
        bases[i] = other_base(bases[i], random);
    for (size_t i = random_below(random, CODON); (i += CODON * unchanged_run(in_wobble, length, random)) < length;
         i += CODON)
        bases[i] = other_base(bases[i], random);
}

void add_sequencing_errors(char *bases, size_t length, Random *random) {
    for (size_t i = 0; (i += unchanged_run(WORST_CYCLE_ERRORS, length, random)) < length; i++) {
        double wear = (double)min_size(i, WORST_CYCLE) / WORST_CYCLE;
        double rate = FIRST_CYCLE_ERRORS + wear * (WORST_CYCLE_ERRORS - FIRST_CYCLE_ERRORS);
        if (random_unit(random) * WORST_CYCLE_ERRORS < rate)
            bases[i] = other_base(bases[i], random);
    }
}

size_t add_read_errors(char *bases, size_t length, double rate, double indel_share, Random *random) {
    size_t from = 0, to = 0;
    while (from < length) {
        size_t run = unchanged_run(rate, length - from, random);
        memmove(bases + to, bases + from, run);
        to += run;
        if ((from += run) == length)
            break;
        if (random_unit(random) >= indel_share)
            bases[to++] = other_base(bases[from++], random);
        else if (to == from || random_next(random) & 1)
            from++;
        else
            bases[to++] = base_letter((unsigned)random_next(random));
    }
    return to;
}
