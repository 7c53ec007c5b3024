#include "lib/seeds/insert.h"

#include "lib/math/cpu.h"
#include "lib/seeds/mask.h"

enum {
    PROBES = READ_THROUGH_ADAPTERS,
    PROBE_BASES = 10,
    SHORT_READ_BLOCKS = SHORT_READ_BASES / BLOCK_BASES,
    MIN_OVERLAP = 16,
    MISMATCH_PENALTY = 4, /* against 1 for each base compared: a quarter of an overlap may differ, as bad tails do */
    MAX_TRIES = 16,       /* a tandem repeat offers very many overlaps */
    ADAPTER_BASES = 13,   /* of an adapter's start, which must all be there */
};

typedef struct {
    uint64_t strong[PROBES], keto[PROBES];
    uint64_t starts[SHORT_READ_BLOCKS][PROBES]; /* where the read has each probe */
} ProbeSearch;

static void pack_read(const Sequence *read, PackedRead *packed) {
    ReadBlock *block = packed->blocks;
    *block++ = (ReadBlock){0};
    for (size_t start = 0; start < read->length; start += BLOCK_BASES, block++)
        block->known = bases_pack(read->bases + start, read->length - start, &block->bases);
    *block = (ReadBlock){0};
    packed->length = read->length;
}

VECTORISED(find_probes, (const PackedRead *read, ProbeSearch *restrict search), (read, search)) {
    for (size_t b = 0; b * BLOCK_BASES < read->length; b++) {
        const BaseBlock here = read->blocks[b + 1].bases, next = read->blocks[b + 2].bases;
        const uint64_t known = read->blocks[b + 1].known;
#pragma GCC unroll 1
        for (size_t p = 0; p < PROBES; p++) {
            uint64_t differs = 0;
#pragma GCC unroll 16
            for (unsigned i = 0; i < PROBE_BASES; i++)
                differs |= (bits_from(here.strong, next.strong, i) ^ -(search->strong[p] >> i & 1)) |
                           (bits_from(here.keto, next.keto, i) ^ -(search->keto[p] >> i & 1));
            search->starts[b][p] = ~differs & known;
        }
    }
}

/* The mate's other strand, in the positions of a read that starts at the insert's other end. */
static ReadBlock mate_facing(const PackedRead *mate, size_t insert, size_t start) {
    const long last = (long)insert - 1 - (long)start;
    if (last - (BLOCK_BASES - 1) >= (long)mate->length)
        return (ReadBlock){0};
    ReadBlock block = packed_read_at(mate, last - (BLOCK_BASES - 1));
    return (ReadBlock){bases_reverse_complement(block.bases), bits_reverse(block.known)};
}

static size_t overlap_start(const PackedRead *mate, size_t insert) {
    return insert - min_size(insert, mate->length);
}

static int overlap_score(const PackedRead *read, const PackedRead *mate, size_t insert) {
    int score = 0;
    for (size_t start = overlap_start(mate, insert); start < min_size(read->length, insert); start += BLOCK_BASES) {
        ReadBlock own = packed_read_at(read, (long)start), other = mate_facing(mate, insert, start);
        uint64_t compared = own.known & other.known;
        uint64_t differ = (own.bases.strong ^ other.bases.strong) | (own.bases.keto ^ other.bases.keto);
        score += __builtin_popcountll(compared) - MISMATCH_PENALTY * __builtin_popcountll(compared & differ);
    }
    return score;
}

/* The insert's length, or 0 if the mates do not meet. The overlap holds one end of the mate, which is no longer than
 * the read, so most probes are taken near its ends. */
static size_t find_insert(const PackedRead *read, const PackedRead *mate) {
    static const size_t sixteenths[PROBES] = {0, 1, 3, 8, 12, 14, 15, 16};
    if (mate->length < MIN_OVERLAP)
        return 0;
    ProbeSearch search;
    size_t ends[PROBES], insert = 0, tries = 0;
    for (size_t p = 0; p < PROBES; p++) {
        ends[p] = (mate->length - PROBE_BASES) * sixteenths[p] / 16 + PROBE_BASES;
        BaseBlock probe = bases_reverse_complement(packed_read_at(mate, (long)ends[p] - BLOCK_BASES).bases);
        search.strong[p] = probe.strong;
        search.keto[p] = probe.keto;
    }
    find_probes(read, &search);
    int best = MIN_OVERLAP - 1;
    for (size_t b = 0; b * BLOCK_BASES < read->length; b++)
        for (size_t p = 0; p < PROBES; p++)
            for (uint64_t starts = search.starts[b][p]; starts && tries < MAX_TRIES; starts &= starts - 1) {
                size_t length = b * BLOCK_BASES + (size_t)__builtin_ctzll(starts) + ends[p];
                if (length == insert)
                    continue;
                int score = overlap_score(read, mate, length);
                insert = score > best ? length : insert;
                best = score > best ? score : best;
                tries++;
            }
    return insert;
}

/* Each half of the overlap is taken from the read that reached it sooner, and so has fewer errors there. */
static void join_mates(PackedRead *read, const PackedRead *mate, size_t insert) {
    const size_t middle = (overlap_start(mate, insert) + min_size(read->length, insert)) / 2;
    ReadBlock *block = read->blocks + 1 + middle / BLOCK_BASES;
    for (size_t start = middle - middle % BLOCK_BASES; start < insert; start += BLOCK_BASES, block++) {
        const ReadBlock other = mate_facing(mate, insert, start), own = start < middle ? *block : other;
        const uint64_t kept = low_bits(middle - min_size(middle, start));
        block->bases.strong = (own.bases.strong & kept) | (other.bases.strong & ~kept);
        block->bases.keto = (own.bases.keto & kept) | (other.bases.keto & ~kept);
        block->known = (own.known & kept) | (other.known & ~kept);
    }
    *block = (ReadBlock){0};
    read->length = insert;
}

static BaseBlock adapter_starts[PROBES];

__attribute__((constructor)) static void pack_adapter_starts(void) {
    for (size_t p = 0; p < PROBES; p++)
        bases_pack(ADAPTERS[p], ADAPTER_BASES, &adapter_starts[p]);
}

static void cut_adapter(PackedRead *read) {
    ProbeSearch search;
    for (size_t p = 0; p < PROBES; p++) {
        search.strong[p] = adapter_starts[p].strong;
        search.keto[p] = adapter_starts[p].keto;
    }
    find_probes(read, &search);
    for (size_t b = 0; b * BLOCK_BASES < read->length; b++)
        for (size_t p = 0; p < PROBES; p++)
            for (uint64_t starts = search.starts[b][p]; starts; starts &= starts - 1) {
                size_t start = b * BLOCK_BASES + (size_t)__builtin_ctzll(starts);
                ReadBlock here = packed_read_at(read, (long)start);
                uint64_t differ = (here.bases.strong ^ search.strong[p]) | (here.bases.keto ^ search.keto[p]);
                if (((differ | ~here.known) & low_bits(ADAPTER_BASES)) == 0)
                    read->length = min_size(read->length, start);
            }
}

size_t insert_pieces(const ReadPair *pair, PackedRead pieces[2]) {
    const size_t longer = pair->mate_count == 2 && pair->mates[1].length > pair->mates[0].length;
    if (pair->mates[longer].length > SHORT_READ_BASES)
        return 0;
    pack_read(&pair->mates[longer], &pieces[0]);
    if (pair->mate_count == 1) {
        cut_adapter(&pieces[0]);
        return 1;
    }
    pack_read(&pair->mates[!longer], &pieces[1]);
    const size_t insert = find_insert(&pieces[0], &pieces[1]);
    if (insert)
        join_mates(&pieces[0], &pieces[1], insert);
    return insert ? 1 : 2;
}
