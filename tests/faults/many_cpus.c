/* Preloaded, it makes the machine seem to have 64 CPUs. */
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

enum { CPUS = 64 };

// NOLINTBEGIN(*-parameter-name): glibc's names are reserved
long sysconf(int name) {
    long (*real)(int) = dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN ? CPUS : real(name);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
    (void)process;
    CPU_ZERO_S(size, set);
    for (int cpu = 0; cpu < CPUS; cpu++)
        CPU_SET_S(cpu, size, set);
    return 0;
}
// NOLINTEND(*-parameter-name)
