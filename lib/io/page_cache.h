#ifndef DIADEM_IO_PAGE_CACHE_H
#define DIADEM_IO_PAGE_CACHE_H

#include <stddef.h>

/* Only advice: a file that is open for reading too is about to grow by this range. Writing holds the file's lock, and
 * most of its time goes into getting pages, which the shared pool can do beforehand. */
void prepare_to_write(int descriptor, size_t offset, size_t bytes);

#endif
