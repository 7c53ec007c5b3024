/* `diadem mlp train`: trains a network for each combination of the listed values, and stores the best. */
#ifndef DIADEM_MLP_SEARCH_H
#define DIADEM_MLP_SEARCH_H

int mlp_train_main(int argc, char **argv);

#endif
