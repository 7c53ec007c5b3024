/* Simulated reads come from where they should, as often as they should, with the stated rates of change. */
#include "lib/dna/simulator.h"

#include <string.h>

#include "lib/dna/mutate.h"
#include "tests/unit/check.h"

enum { GENOME = 1000, GAP_AT = 600, READS = 20000, LONG = 300000 };

static void test_reverse_complement(void) {
    char bases[] = "AACGTTG";
    reverse_complement(bases, strlen(bases));
    CHECK(strcmp(bases, "CAACGTT") == 0);
}

static void test_mutation_rates(Random *random) {
    static char bases[LONG];
    memset(bases, 'A', LONG);
    mutate_bases(bases, LONG, 0.06, 0.5, random);
    double changed[3] = {0};
    for (size_t i = 0; i < LONG; i++)
        changed[i % 3] += bases[i] != 'A';
    CHECK_NEAR((changed[0] + changed[1] + changed[2]) / LONG, 0.06, 0.003);
    CHECK_NEAR(fmax(changed[0], fmax(changed[1], changed[2])) / (LONG / 3.0), 0.12, 0.008);
}

static void test_errors_rise_along_the_read(Random *random) {
    double errors[2] = {0};
    for (size_t read = 0; read < READS; read++) {
        char bases[150];
        memset(bases, 'C', sizeof bases);
        add_sequencing_errors(bases, sizeof bases, random);
        for (size_t i = 0; i < sizeof bases; i++)
            errors[i / 75] += bases[i] != 'C';
    }
    CHECK_NEAR(errors[0] / READS / 75, 0.002, 0.0002);
    CHECK_NEAR(errors[1] / READS / 75, 0.004, 0.0003);
}

static int64_t add_genome(Simulator *simulator, size_t label, const char *bases, int length) {
    FILE *file = fopen("genome.fa", "w");
    CHECK(file && fprintf(file, ">contig\n%.*s\n", length, bases) > 0 && fclose(file) == 0);
    return simulator_add_file(simulator, label, "genome.fa", (ByteRange){0}, &(Error){0});
}

/* A read across the N would be found on neither strand. */
static void test_origins(Random *random) {
    char genome[GENOME], other[GENOME], read[150];
    random_letters(genome, GENOME, random);
    random_letters(other, GENOME, random);
    genome[GAP_AT] = 'N';
    Simulator simulator = simulator_create(2, (ReadModel){75, 150, 0});
    CHECK(add_genome(&simulator, 0, other, GENOME) == GENOME &&
          add_genome(&simulator, 1, genome, GENOME) == GENOME - 1);
    CHECK(add_genome(&simulator, 1, other, SIMULATOR_SHORTEST_STRETCH - 1) < 0);
    double forward = 0, reverse = 0, left = 0, bases = 0;
    for (size_t i = 0; i < READS; i++) {
        size_t length = simulate_read(&simulator, 1, random, read);
        CHECK(length >= 75 && length <= 150);
        bases += (double)length;
        const char *found = memmem(genome, GENOME, read, length);
        forward += found != NULL;
        left += found && found < genome + GAP_AT;
        reverse_complement(read, length);
        reverse += memmem(genome, GENOME, read, length) != NULL;
    }
    CHECK_NEAR(bases / READS, 112.5, 1);
    CHECK_NEAR(forward / READS, 0.376, 0.02); /* three reads in four have no error */
    CHECK_NEAR(reverse / READS, 0.376, 0.02);
    CHECK_NEAR(left / forward, (double)GAP_AT / GENOME, 0.03);
    simulator_free(&simulator);
}

int main(void) {
    Random random = test_random();
    test_reverse_complement();
    test_mutation_rates(&random);
    test_errors_rise_along_the_read(&random);
    test_origins(&random);
    return 0;
}
