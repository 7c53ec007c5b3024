#include "lib/base/limits.h"

#include <ctype.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "lib/base/memory.h"

enum { KILOBYTE = 1024, LINE_BYTES = 4096 };

/* The number that follows `key` in the file, times unit. SIZE_MAX if there is none, as for "max" or "-1". */
static size_t number_in(const char *folder, const char *name, const char *key, size_t unit) {
    char *path = text_printf("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return SIZE_MAX;
    char line[LINE_BYTES];
    const char *at = NULL;
    while (!at && fgets(line, sizeof line, file))
        at = strstr(line, key);
    fclose(file);
    const char *digits = at ? at + strlen(key) + strspn(at + strlen(key), " \t") : "";
    return isdigit((unsigned char)*digits) ? strtoull(digits, NULL, 10) * unit : SIZE_MAX;
}

/* A group has the files of one version at most. */
static void apply_group(const char *folder, CgroupLimits *limits) {
    size_t quota = min_size(number_in(folder, "cpu.max", "", 1), number_in(folder, "cpu.cfs_quota_us", "", 1));
    size_t period = min_size(number_in(folder, "cpu.max", " ", 1), number_in(folder, "cpu.cfs_period_us", "", 1));
    if (quota > 0 && quota != SIZE_MAX && period > 0)
        limits->cpus = min_size(limits->cpus, (quota - 1) / period + 1);
    limits->bytes = min_size(limits->bytes, number_in(folder, "memory.max", "", 1));
    limits->bytes = min_size(limits->bytes, number_in(folder, "memory.limit_in_bytes", "", 1));
}

/* Schedulers set limits on a group above the process's own, so every group up to the root counts. */
static void apply_hierarchy(const char *mount, const char *controller, const char *group, CgroupLimits *limits) {
    char *folder = text_printf("%s/%s%s", mount, controller, group);
    char *below_root = folder + strlen(folder) - strlen(group);
    for (char *end = strchrnul(below_root, '\n'); end; end = strrchr(below_root, '/')) {
        *end = '\0';
        apply_group(folder, limits);
    }
    free(folder);
}

/* A line is "4:cpu,cpuacct:/slurm/job_7" in version 1, and "0::/slurm/job_7" in version 2. */
CgroupLimits cgroup_limits(const char *membership, const char *mount) {
    CgroupLimits limits = {SIZE_MAX, SIZE_MAX};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, file);) {
        char *group = line;
        strsep(&group, ":");
        for (char *controllers = strsep(&group, ":"); group && controllers;) {
            const char *controller = strsep(&controllers, ",");
            if (!*controller || strcmp(controller, "cpu") == 0 || strcmp(controller, "memory") == 0)
                apply_hierarchy(mount, controller, group, &limits);
        }
    }
    fclose(file);
    return limits;
}

static CgroupLimits own_limits(void) {
    return cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

int usable_cpus(void) {
    cpu_set_t set;
    int cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
    return (int)min_size((size_t)cpus, own_limits().cpus);
}

static size_t left_of(size_t limit, const char *own_use) {
    size_t used = number_in("/proc/self", "status", own_use, KILOBYTE);
    return used == SIZE_MAX ? limit : limit - min_size(limit, used);
}

size_t memory_available(void) {
    size_t available = number_in("/proc", "meminfo", "MemAvailable:", KILOBYTE);
    available = min_size(available, left_of(own_limits().bytes, "RssAnon:"));
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        available = min_size(available, left_of(addresses.rlim_cur, "VmSize:"));
    return available;
}
