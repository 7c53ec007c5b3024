/* Read calls in Kraken2's per-read format. */
#ifndef DIADEM_TAXA_KRAKEN_READS_H
#define DIADEM_TAXA_KRAKEN_READS_H

#include "lib/taxa/profile.h"

/* Reads one of the tally's tables again, and writes a line for each read, with the taxon that the profile's
 * Kraken-style report counts it at. So programs that take the tree from the report find every read in it. */
MUST_CHECK int write_kraken_reads(const Profile *profile, const Tally *tally, const char *calls, Output *output,
                                  Error *error);

#endif
