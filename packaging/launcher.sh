#!/bin/sh
# Starts the program of this name with the loader and libraries that came with it; no child inherits their path.
# The loader is in bin/ because it is the /proc/self/exe from which the programs find each other and their data.
launcher=$(readlink -f -- "$0") || exit
# shellcheck disable=SC2016 # the loader expands $ORIGIN, which unlike a path may hold a colon
exec "${launcher%/*}/.diadem-loader" --library-path '$ORIGIN/../lib' "${launcher%/*/*}/libexec/${launcher##*/}" "$@"
