#!/usr/bin/env bash
# Makes an install independent of the system's libraries: portable.sh PREFIX OPENBLAS_LIBRARY
# The libraries must come from Debian's or Ubuntu's packages, which supply their licence notices.
set -euo pipefail
export LC_ALL=C
prefix=$1
openblas=$2
notices=$prefix/share/doc/diadem/libraries

# carry FILE COPY: copies a library, and its package's notice, source and version.
carry() {
    local file package
    file=$(realpath "$1")
    # dpkg knows some files of /usr/lib as /lib.
    package=$(dpkg-query --search "*${file#/usr}" | sed -n '/^diversion /d;s/:.*//p' | sort -u)
    install "$file" "$2"
    install -m 644 "/usr/share/doc/$package/copyright" "$notices/$package.copyright"
    dpkg-query --show --showformat '${Package}\t${source:Package}\t${source:Version}\n' "$package" >>"$notices/sources.tsv"
}

mv "$prefix/bin" "$prefix/libexec"
mkdir "$prefix/bin" "$prefix/lib" "$notices"
strip --strip-debug "$prefix"/libexec/*
for program in "$prefix"/libexec/*; do
    install "$(dirname "$0")/launcher.sh" "$prefix/bin/${program##*/}"
done

needed=$(ldd "$prefix"/libexec/* "$openblas")
loader=$(awk '/^\t\// { print $1; exit }' <<<"$needed")
libc=$(awk '$1 == "libc.so.6" { print $3; exit }' <<<"$needed")
mapfile -t libraries < <(awk '$2 == "=>" { print $3 }' <<<"$needed" | sort -u)
# A library that a cluster preloads into every program may want these parts of glibc, and they must match the rest.
libraries+=("${libc%/*}"/lib{dl.so.2,pthread.so.0,resolv.so.2,rt.so.1,util.so.1})

carry "$loader" "$prefix/bin/.diadem-loader"
for library in "$openblas" "${libraries[@]}"; do
    carry "$library" "$prefix/lib/${library##*/}"
done
sort -u -o "$notices/sources.tsv" "$notices/sources.tsv"
cp -rL /usr/share/common-licenses "$notices/"
