/* Protein words: runs of ten amino acids, in an alphabet that joins the alike. Related proteins keep them long after
 * the composition of their genes has drifted apart. A model's table puts each word that it knows into a group, such as
 * "in many plastids and nothing else", and a fragment's words are counted by group. Stored models depend on every
 * detail here. */
#ifndef DIADEM_CONTIGS_WORDS_H
#define DIADEM_CONTIGS_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GROUP_BITS = 6, WORD_GROUPS = 1 << GROUP_BITS, TAG_BITS = 16 - GROUP_BITS, MAX_WORD_SLOTS = 1 << 22 };
enum { WORD_TABLE_ID_BITS = 24 };

/* A slot holds one word: its tag, then its group. Group 0 is an empty slot, and its column stays 0. */
typedef struct {
    uint32_t id;           /* a checksum, which streams carry; 0 if there is no table */
    const uint16_t *slots; /* NULL where only the id is known */
    size_t slot_count;
} WordTable;

static inline size_t word_slot(uint32_t word, size_t slot_count) {
    return (size_t)((uint64_t)word * slot_count >> 32);
}

static inline unsigned word_tag(uint32_t word) {
    return word & ((1U << TAG_BITS) - 1);
}

/* Lists a fixed quarter of a gene's words, as hashes, and returns their number. `codons` has the codon that starts at
 * each base, and `words` room for one for each codon. With varied_only, words of few letters are left out, as they are
 * from every table: unrelated repeats share them. */
size_t words_of_gene(const uint8_t *codons, int bases, bool varied_only, uint32_t *words);

/* Words that wait to be looked up. The table is larger than the caches, so their slots are fetched a few at a time
 * while the k-mers are counted. */
typedef struct {
    WordTable table;
    uint32_t *words;
    size_t count, fetched;
} WordLookups;

static inline void words_prefetch(WordLookups *lookups) {
    const WordTable *table = &lookups->table;
    if (lookups->fetched < lookups->count)
        __builtin_prefetch(table->slots + word_slot(lookups->words[lookups->fetched++], table->slot_count));
}

/* Adds to WORD_GROUPS counts. Overwrites the words. */
void words_count(WordLookups lookups, uint32_t *counts);

#endif
