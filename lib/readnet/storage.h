/* A network inside a model file. All its tensors and metadata are named "network.*", so that other parts may share the
 * file. The labels are not its business: class i is whatever the caller trained as class i. */
#ifndef DIADEM_READNET_STORAGE_H
#define DIADEM_READNET_STORAGE_H

#include "lib/model/model_writer.h"
#include "lib/readnet/network.h"

/* Adds a trained network, which must outlive the writer. With small_embedding, the embedding is rounded
 * to bytes: a quarter of the size, and of the memory traffic. */
void network_save(const Network *network, bool small_embedding, ModelWriter *writer);

/* The model must stay open until the network is freed. The weights are mapped, not copied. */
Network *network_load(const ModelFile *model, Error *error);

#endif
