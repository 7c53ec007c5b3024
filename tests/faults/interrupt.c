/* Preloaded, it sends the signal INTERRUPT_WITH halfway through the first write to a file, through stdio or not. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void interrupt(int descriptor, const void *bytes, size_t count) {
    struct stat status;
    const char *signal_number = getenv("INTERRUPT_WITH");
    if (!signal_number || descriptor <= STDERR_FILENO || fstat(descriptor, &status) < 0 || !S_ISREG(status.st_mode))
        return;
    syscall(SYS_write, descriptor, bytes, count / 2);
    kill(getpid(), (int)strtol(signal_number, NULL, 10));
}

ssize_t write(int descriptor, const void *bytes, size_t count) { // NOLINT(*-parameter-name)
    interrupt(descriptor, bytes, count);
    return syscall(SYS_write, descriptor, bytes, count);
}

ssize_t pwrite(int descriptor, const void *bytes, size_t count, off_t offset) { // NOLINT(*-parameter-name)
    interrupt(descriptor, bytes, count);
    return syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *file) { // NOLINT(*-parameter-name)
    interrupt(fileno(file), items, size * count);
    size_t (*real)(const void *, size_t, size_t, FILE *) = dlsym(RTLD_NEXT, "fwrite");
    return real(items, size, count, file);
}
