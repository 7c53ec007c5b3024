/* The limits of a process, from copies of the trees that cgroup versions 1 and 2 show. */

#include "lib/base/limits.h"
#include "lib/io/output.h"
#include "tests/unit/check.h"

static void put(const char *folder, const char *name, const char *text) {
    char *path = text_printf("%s/%s", folder, name);
    FILE *file = make_folder(folder, &(Error){0}) == 0 ? fopen(path, "w") : NULL;
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
    free(path);
}

static bool has_limits(const char *membership, size_t cpus, size_t bytes) {
    put(".", "membership", membership);
    CgroupLimits limits = cgroup_limits("membership", "mount");
    return limits.cpus == cpus && limits.bytes == bytes;
}

int main(void) {
    put("mount/slurm/job", "cpu.max", "250000 100000\n");
    put("mount/slurm/job", "memory.max", "8000\n");
    put("mount/slurm/job/step", "cpu.max", "max 100000\n");
    put("mount/slurm/job/step", "memory.max", "max\n");
    CHECK(has_limits("0::/slurm/job/step\n", 3, 8000));
    CHECK(has_limits("0::/slurm\n", SIZE_MAX, SIZE_MAX));

    put("mount/cpu", "cpu.cfs_quota_us", "200000\n"); /* a container sees its own group as the root */
    put("mount/cpu", "cpu.cfs_period_us", "50000\n");
    put("mount/cpu/task", "cpu.cfs_quota_us", "-1\n");
    put("mount/cpu/task", "cpu.cfs_period_us", "100000\n");
    put("mount/memory/job", "memory.limit_in_bytes", "5000\n");
    CHECK(has_limits("5:cpuset:/slurm/job\n4:cpuacct,cpu:/task\n3:memory:/job/unseen\n", 4, 5000));
    return 0;
}
