#include "lib/seeds/mask.h"

#include <stdbool.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/math/cpu.h"

/* The limits are strict enough that chance almost never meets them, even in a genome of 25% or 75% G+C. */
enum {
    SCAN_STEP = 16,
    REPEAT_WINDOW = 32,
    REPEAT_MAX_BREAKS = 4, /* bases of a window that differ from the one a period later */
    TWO_BASE_MAX_OTHERS = 3,
    ADAPTER_WORD = 20,
    ADAPTER_STEP = 4,
    ADAPTER_SLOT_BITS = 14, /* a table so sparse that nearly every look-up ends at its first slot */
};

static void clear_range(uint64_t *usable, size_t from, size_t to) {
    for (size_t i = from; i < to; i++)
        usable[i / BLOCK_BASES] &= ~(UINT64_C(1) << i % BLOCK_BASES);
}

ALWAYS_INLINE bool is_nearly_constant(uint64_t plane) {
    int ones = __builtin_popcountll(plane);
    return ones <= TWO_BASE_MAX_OTHERS || ones >= BLOCK_BASES - TWO_BASE_MAX_OTHERS;
}

/* The period with which the block's first bases repeat, or 0. All periods are tried at once, in vector lanes. */
ALWAYS_INLINE unsigned repeat_period(BaseBlock block) {
    static const uint32_t periods[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 12, 12, 12};
    const uint32_t strong = (uint32_t)block.strong, keto = (uint32_t)block.keto;
    const uint32_t next_strong = (uint32_t)(block.strong >> REPEAT_WINDOW),
                   next_keto = (uint32_t)(block.keto >> REPEAT_WINDOW);
    uint32_t found = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        const uint32_t period = periods[i], rest = REPEAT_WINDOW - period;
        uint32_t breaks =
            (strong ^ (strong >> period | next_strong << rest)) | (keto ^ (keto >> period | next_keto << rest));
        for (int allowed = 0; allowed < REPEAT_MAX_BREAKS; allowed++)
            breaks &= breaks - 1;
        found |= (uint32_t)(breaks == 0) << period;
    }
    return found ? (unsigned)__builtin_ctz(found) : 0;
}

KERNEL(mask_low_complexity, (const BaseBlock *blocks, size_t length, uint64_t *usable), (blocks, length, usable)) {
    for (size_t start = 0; start + REPEAT_WINDOW <= length; start += SCAN_STEP) {
        BaseBlock block = bases_at(blocks, start);
        unsigned period = repeat_period(block);
        if (start + BLOCK_BASES <= length && (is_nearly_constant(block.strong) || is_nearly_constant(block.keto) ||
                                              is_nearly_constant(block.strong ^ block.keto)))
            clear_range(usable, start, start + BLOCK_BASES);
        else if (period)
            clear_range(usable, start, min_size(start + REPEAT_WINDOW + period, length));
    }
}

const char *const ADAPTERS[] = {
    "AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC",                         /* Illumina TruSeq, read 1 */
    "CTGTCTCTTATACACATCTCCGAGCCCACGAGAC",                         /* Nextera, read 1 */
    "TGGAATTCTCGGGTGCCAAGGAACTCCAGTCAC",                          /* Illumina small RNA */
    "AAGTCGGAGGCCAAGCGGTCTTAGGAAGACAA",                           /* MGI, read 1 */
    "AAGTCGGATCGTAGCCATGTCGTTCTGTGAGCCAAGGAGTTG",                 /* MGI, read 2 */
    "AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGTAGATCTCGGTGGTCGCCGTATCATT", /* TruSeq, read 2, and P5 */
    "AGATCGGAAGAGCGGTTCAGCAGGAATGCCGAGACCG",                      /* Illumina's older paired-end kit */
    "CTGTCTCTTATACACATCTGACGCTGCCGACGA",                          /* Nextera, read 2 */
    "ATCTCGTATGCCGTCTTCTGCTTG",                                   /* P7 */
    "AATGTACTTCGTTCAGTTACGTATTGCT",                               /* Oxford Nanopore ligation */
};

struct AdapterSet {
    uint64_t words[1 << ADAPTER_SLOT_BITS]; /* open addressing; 0 is empty, and no adapter holds 20 As */
};

static uint64_t first_word(BaseBlock block) {
    return (block.strong & low_bits(ADAPTER_WORD)) << ADAPTER_WORD | (block.keto & low_bits(ADAPTER_WORD));
}

/* The slot that holds the word, or else the empty one where it belongs. */
static size_t slot_of(const AdapterSet *adapters, uint64_t word) {
    size_t slot = word * 0x9e3779b97f4a7c15 >> (64 - ADAPTER_SLOT_BITS);
    while (adapters->words[slot] && adapters->words[slot] != word)
        slot = (slot + 1) % COUNT_OF(adapters->words);
    return slot;
}

AdapterSet *adapters_create(void) {
    AdapterSet *adapters = allocate(1, sizeof *adapters);
    for (size_t a = 0; a < COUNT_OF(ADAPTERS); a++) {
        size_t length = strlen(ADAPTERS[a]);
        BaseBlock forward[2] = {0};
        bases_pack(ADAPTERS[a], length, forward);
        BaseBlock reverse[2] = {bases_reverse_complement(forward[0])};
        for (size_t start = 0; start + ADAPTER_WORD <= length; start++) {
            uint64_t words[] = {first_word(bases_at(forward, start)),
                                first_word(bases_at(reverse, BLOCK_BASES - length + start))};
            for (size_t strand = 0; strand < 2; strand++)
                adapters->words[slot_of(adapters, words[strand])] = words[strand];
        }
    }
    return adapters;
}

void mask_adapters(const AdapterSet *adapters, const BaseBlock *blocks, size_t length, uint64_t *usable) {
    for (size_t start = 0; start + ADAPTER_WORD <= length; start += ADAPTER_STEP)
        if (adapters->words[slot_of(adapters, first_word(bases_at(blocks, start)))])
            clear_range(usable, start - min_size(start, ADAPTER_STEP),
                        min_size(start + ADAPTER_WORD + ADAPTER_STEP, length));
}
