#include "lib/readnet/device.h"

#include <dlfcn.h>
#include <unistd.h>

/* The back end is a library of its own, so that the same programs start on the nodes of a cluster that lack CUDA. */
int device_open(Device *device, const char *library, Workload workload, Error *error) {
    static const char *const openers[] = {[WORK_EXACT] = "diadem_exact_" DEVICE_INTERFACE,
                                          [WORK_PREDICTION] = "diadem_prediction_" DEVICE_INTERFACE,
                                          [WORK_TRAINING] = "diadem_training_" DEVICE_INTERFACE};
    *device = device_cpu(workload);
    if (!library)
        return 0;
    if (access(library, F_OK) != 0)
        return error_set(error, "this Diadem was built without CUDA; build it with make CUDA=1, or use --device cpu");
    void *handle = dlopen(library, RTLD_NOW);
    if (!handle)
        return error_set(error, "cannot load the CUDA back end: %s", dlerror());
    DeviceOpener *opener = dlsym(handle, openers[workload]);
    if (!opener)
        return error_set(error, "%s: is of another version of Diadem; build it again with make CUDA=1", library);
    const char *fault = opener(device, fatal);
    device->workload = workload;
    return fault ? error_set(error, "there is no GPU to use: %s", fault) : 0;
}

int device_check_room(const Device *device, size_t bytes, const char *advice, Error *error) {
    const double gigabyte = 1 << 30;
    if (!device->own_memory || bytes <= device->room)
        return 0;
    return error_set(error, "the network needs %.2f GB on the GPU, but the %s has only %.2f GB free; %s",
                     (double)bytes / gigabyte, device->name, (double)device->room / gigabyte, advice);
}
