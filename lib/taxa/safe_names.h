/* Names that LEfSe, and the R formulas that it builds from them, leave as they are. */
#ifndef DIADEM_TAXA_SAFE_NAMES_H
#define DIADEM_TAXA_SAFE_NAMES_H

#include "lib/base/names.h"

/* Returns a distinct name of letters, digits and underscores for each of names, in the same order. Those that are safe
 * already stay. Identifiers also begin with a letter and are no keyword. Release the result with names_free. */
Names safe_names(const Names *names, bool identifiers);

/* The same for identifiers that may be lineages, whose levels stay parted by "|". */
Names safe_features(const Names *names);

#endif
