/* A profile as text, in the forms that other programs read. Each function appends a whole file. */
#ifndef DIADEM_TAXA_REPORTS_H
#define DIADEM_TAXA_REPORTS_H

#include "lib/taxa/profile.h"

/* Has a `sample` column if with_sample is set. */
void report_tsv(const Profile *profile, bool with_sample, Buffer *text);

void report_kraken(const Profile *profile, Buffer *text);
void report_krona(const Profile *profile, Buffer *text);

/* The profile must have genome sizes. */
void report_cami(const Profile *profile, Buffer *text);

#endif
