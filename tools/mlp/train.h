/* diadem mlp train */
#ifndef DIADEM_MLP_TRAIN_H
#define DIADEM_MLP_TRAIN_H

int mlp_train_main(int argc, char **argv);

#endif
