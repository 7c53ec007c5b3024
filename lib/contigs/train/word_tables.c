#include "lib/contigs/train/word_tables.h"

#include <isa-l/crc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/contigs/frames.h"

enum { OWNER_BITS = 32 - TAG_BITS, WINDOW_BASES = 5000, SLOTS_PER_TASK = 1 << 14, MAX_LEVELS = 8, BASES_PER_SLOT = 8 };

/* A word that n genomes have is worth n minus this. Most words of a single genome are never seen again. */
#define DISCOUNT 0.85F

/* A genome whose words are indexed. */
typedef struct {
    uint8_t kind, fold;
} Owner;

typedef struct {
    const Genomes *records;
    uint64_t start;
    uint32_t length, owner, words;
} CorpusWindow;

/* Every word of the corpus, by slot. An entry is a tag and then an owner. */
typedef struct {
    size_t kinds, slot_count;
    Owner *owners;
    Buffer windows;
    atomic_size_t *ends; /* of each slot's entries */
    uint32_t *entries;
    float words_of_kind[WORD_GROUPS];
    uint16_t *slots;
} WordIndex;

/* Counts the words of each slot or, once there is room for the entries, files them, in any order. */
static void index_window(void *context, size_t number, int worker) {
    (void)worker;
    const WordIndex *index = context;
    CorpusWindow *window = (CorpusWindow *)index->windows.data + number;
    char bases[WINDOW_BASES];
    uint8_t codes[WINDOW_BASES];
    uint32_t words[2 * WINDOW_BASES];
    bases_unpack(window->records->blocks, window->start, window->length, bases);
    bases_encode(bases, window->length, codes);
    window->words = (uint32_t)frames_find_words(codes, window->length, words);
    for (size_t i = 0; i < window->words; i++)
        __builtin_prefetch(&index->ends[word_slot(words[i], index->slot_count)], 1);
    for (size_t i = 0; i < window->words; i++) {
        size_t place = index->ends[word_slot(words[i], index->slot_count)]++;
        if (index->entries)
            index->entries[place] = word_tag(words[i]) << OWNER_BITS | window->owner;
    }
}

static void list_windows(WordIndex *index, const Genomes *records, size_t record, uint32_t owner) {
    for (uint64_t start = records->starts[record], end = records->starts[record + 1]; start < end;
         start += WINDOW_BASES)
        buffer_append(&index->windows,
                      &(CorpusWindow){records, start, (uint32_t)min_size(WINDOW_BASES, end - start), owner, 0},
                      sizeof(CorpusWindow));
}

/* The genomes of one name in several sources of a kind are one owner. */
static void list_corpus(WordIndex *index, const Corpus *corpus) {
    Names owners = {0};
    for (const Source *source = corpus->sources; source < corpus->sources + corpus->source_count; source++)
        for (size_t record = 0; record < source->records.count && source->kind >= 0; record++) {
            size_t genome = source->records.labels[record];
            int fold = source->genomes.values[genome];
            char *key = text_printf("%d %d %s", source->kind, fold, source->genomes.texts[genome]);
            int owner = names_add(&owners, key, NULL);
            free(key);
            if (owner >= 1 << OWNER_BITS)
                continue;
            index->owners[owner] = (Owner){(uint8_t)source->kind, (uint8_t)fold};
            list_windows(index, &source->records, record, (uint32_t)owner);
        }
    names_free(&owners);
}

static void index_windows(WordIndex *index, Pool *pool) {
    const CorpusWindow *windows = (const CorpusWindow *)index->windows.data;
    const size_t count = index->windows.length / sizeof *windows;
    parallel_for(pool, count, index_window, index);
    for (size_t i = 0; i < count; i++)
        index->words_of_kind[index->owners[windows[i].owner].kind] += (float)windows[i].words;
    size_t total = 0;
    for (size_t slot = 0; slot < index->slot_count; slot++) {
        const size_t words = index->ends[slot];
        atomic_store_explicit(&index->ends[slot], total, memory_order_relaxed);
        total += words;
    }
    index->entries = allocate_large(total, sizeof *index->entries);
    parallel_for(pool, count, index_window, index);
    buffer_free(&index->windows);
}

typedef struct {
    float worth; /* about the chance that a word of a new genome of its kind is this one */
    unsigned group;
} Verdict;

/* A word's group is the kind for which it is worth most, how many genomes of that have it (1, 2, up to 5, or more), and
 * whether any other kind has it. With many kinds, neighbouring levels are joined. */
static Verdict judge_word(const WordIndex *index, const uint32_t *genomes, const uint32_t *left_out) {
    Verdict best = {0};
    size_t best_kind = 0, kinds_with_it = 0;
    for (size_t kind = 0; kind < index->kinds; kind++) {
        float worth = ((float)(genomes[kind] - left_out[kind]) - DISCOUNT) / index->words_of_kind[kind];
        kinds_with_it += worth > 0;
        if (worth > best.worth) {
            best.worth = worth;
            best_kind = kind;
        }
    }
    uint32_t support = genomes[best_kind] - left_out[best_kind];
    size_t level = (kinds_with_it == 1 ? MAX_LEVELS / 2 : 0) + (support > 1) + (support > 2) + (support > 5);
    size_t levels = min_size(MAX_LEVELS, (WORD_GROUPS - 1) / index->kinds);
    best.group = (unsigned)(1 + best_kind * levels + level * levels / MAX_LEVELS);
    return best;
}

static int by_value(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* In each table, the slot goes to the word that is worth most. The last table leaves nothing out. */
static void fill_slot(const WordIndex *index, size_t slot) {
    uint32_t *entry = index->entries + (slot ? index->ends[slot - 1] : 0), *end = index->entries + index->ends[slot];
    qsort(entry, (size_t)(end - entry), sizeof *entry, by_value);
    float best_worth[FOLDS + 1] = {0};
    while (entry < end) {
        uint32_t genomes[WORD_GROUPS], of_fold[(FOLDS + 1) * WORD_GROUPS], tag = *entry >> OWNER_BITS, folds_met = 0;
        memset(genomes, 0, index->kinds * sizeof *genomes);
        memset(of_fold, 0, (FOLDS + 1) * index->kinds * sizeof *of_fold);
        for (const uint32_t *first = entry; entry < end && *entry >> OWNER_BITS == tag; entry++) {
            Owner owner = index->owners[*entry % (1U << OWNER_BITS)];
            bool is_new = entry == first || *entry != entry[-1];
            genomes[owner.kind] += is_new;
            of_fold[owner.fold * index->kinds + owner.kind] += is_new;
            folds_met |= 1U << owner.fold;
        }
        Verdict whole = judge_word(index, genomes, of_fold + FOLDS * index->kinds);
        for (size_t table = 0; table <= FOLDS; table++) {
            Verdict verdict =
                folds_met >> table & 1 ? judge_word(index, genomes, of_fold + table * index->kinds) : whole;
            if (verdict.worth > best_worth[table]) {
                best_worth[table] = verdict.worth;
                index->slots[table * index->slot_count + slot] = (uint16_t)(tag << GROUP_BITS | verdict.group);
            }
        }
    }
}

static void fill_slots(void *context, size_t task, int worker) {
    (void)worker;
    const WordIndex *index = context;
    for (size_t slot = task * SLOTS_PER_TASK; slot < min_size(index->slot_count, (task + 1) * SLOTS_PER_TASK); slot++)
        fill_slot(index, slot);
}

WordTables word_tables_learn(const Corpus *corpus, size_t bytes, Pool *pool) {
    size_t genomes = 0, bases = 0;
    for (size_t i = 0; i < corpus->source_count; i++) {
        genomes += corpus->sources[i].genomes.count;
        bases += genomes_bases(&corpus->sources[i].records);
    }
    WordIndex index = {.kinds = corpus->kinds.count,
                       .slot_count = min_size(bytes / sizeof(uint16_t), bases / BASES_PER_SLOT)};
    if (index.slot_count == 0 || index.kinds >= WORD_GROUPS)
        return (WordTables){0};
    index.owners = allocate(genomes, sizeof *index.owners);
    index.ends = allocate_large(index.slot_count, sizeof *index.ends);
    list_corpus(&index, corpus);
    index_windows(&index, pool);
    WordTables tables = {.slots = index.slots = allocate_large((FOLDS + 1) * index.slot_count, sizeof(uint16_t))};
    parallel_for(pool, pieces_of(index.slot_count, SLOTS_PER_TASK), fill_slots, &index);
    const uint16_t *whole = tables.slots + FOLDS * index.slot_count;
    uint32_t checksum = crc32_gzip_refl(0, (const unsigned char *)whole, index.slot_count * sizeof *whole);
    tables.whole = (WordTable){checksum % ((1U << WORD_TABLE_ID_BITS) - 1) + 1, whole, index.slot_count};
    for (size_t fold = 0; fold < FOLDS; fold++)
        tables.without[fold] = (WordTable){tables.whole.id, tables.slots + fold * index.slot_count, index.slot_count};
    free(index.entries);
    free((void *)index.ends);
    free(index.owners);
    return tables;
}
