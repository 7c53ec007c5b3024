/* How much of the machine this process may use. */
#ifndef DIADEM_BASE_LIMITS_H
#define DIADEM_BASE_LIMITS_H

#include <stddef.h>

/* The CPUs that its affinity mask and its cgroups' quotas leave. */
int usable_cpus(void);

/* The bytes that it can still take: the least that the machine, its cgroups and its ulimit leave. */
size_t memory_available(void);

/* SIZE_MAX where there is no limit. */
typedef struct {
    size_t cpus, bytes;
} CgroupLimits;

/* The lowest limits, under version 1 or 2, of the groups that `membership` lists and of all above them. The system's
 * paths are /proc/self/cgroup and /sys/fs/cgroup. */
CgroupLimits cgroup_limits(const char *membership, const char *mount);

#endif
