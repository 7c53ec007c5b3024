/* Compares a table's heading with the names of a column, which are "name" or "name|other name". */
#ifndef DIADEM_IO_HEADINGS_H
#define DIADEM_IO_HEADINGS_H

#include <stdbool.h>
#include <stddef.h>

/* Letter case and a leading '#' are ignored, and space, '_' and '-' are alike. */
bool heading_is(const char *heading, const char *names);

/* The name, ended by '|' or NUL, of which heading could be a misspelling, or NULL. They may differ in anything but
 * letters and digits, and by a swap of neighbours; names of five letters or more also by one letter. Those with
 * different digits, as fastq_1 and fastq_2, are never alike. */
const char *heading_resembles(const char *heading, const char *names);

#endif
