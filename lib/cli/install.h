/* Finds the files that come with the programs, in a checkout and in an install alike, relative to the running one. */
#ifndef DIADEM_CLI_INSTALL_H
#define DIADEM_CLI_INSTALL_H

/* Each returns a path for the caller to free; the file need not exist. */

/* A program, or a back end, in the same folder as this one. */
char *install_program(const char *name);

/* A file under PREFIX/share/diadem, or under the checkout: "models/contigs". */
char *install_data(const char *relative);

#endif
