/* The commands that diadem runs in its own process. Each returns its exit status. */
#ifndef DIADEM_DIADEM_COMMANDS_H
#define DIADEM_DIADEM_COMMANDS_H

#include "lib/taxa/classify.h"

ReadEngine *read_engine_for(const char *model);

int contigs_main(int argc, char **argv);
int train_main(int argc, char **argv);
int add_main(int argc, char **argv);
int reads_main(int argc, char **argv);

#endif
