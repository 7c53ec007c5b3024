#ifndef DIADEM_MODEL_CHECKSUM_H
#define DIADEM_MODEL_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* gzip's CRC-32, on the shared pool. Of a mapped tensor, this is also what brings it into memory. */
uint32_t tensor_checksum(const void *data, size_t bytes);

#endif
