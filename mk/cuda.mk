# `make CUDA=1` adds the network's back end for NVIDIA's GPUs: a library beside the programs, which load it on demand.
# Once it is there, every make keeps it up to date.
.PHONY: test-cuda

CUDA_LIBRARY := $(BIN)/diadem-cuda.so
CUDA ?= $(if $(wildcard $(CUDA_LIBRARY)),1)
NVCC ?= nvcc
# Machine code for each, and for later GPUs code that their driver compiles.
CUDA_ARCHITECTURES ?= 80 90
CUDA_TARGETS = $(foreach n,$(CUDA_ARCHITECTURES),-gencode 'arch=compute_$(n),code=[sm_$(n),compute_$(n)]')
CUDA_FOLDER = $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)

# Part of the names that the library exports, so that one left by another version is refused.
DEVICE_INTERFACE := $(firstword $(shell cat lib/readnet/device.h lib/nn/layer.h | cksum))
LANGUAGE += -DDEVICE_INTERFACE='"$(DEVICE_INTERFACE)"'

ifeq ($(CUDA),1)
GPU_LIBRARIES := $(CUDA_LIBRARY)
all: $(CUDA_LIBRARY)
endif

CUDA_OBJECTS := $(patsubst %,$(BUILD)/lib/readnet/cuda/%.o,exact prediction training)
$(CUDA_OBJECTS): $(BUILD)/lib/readnet/cuda/%.o: lib/readnet/cuda/backend.cu mk/cuda.mk
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 -O3 -I. -DWORKLOAD_$* -DOPENER=diadem_$*_$(DEVICE_INTERFACE) $(CUDA_TARGETS) $(if $(WERROR),-Werror all-warnings) \
		-Xcompiler -fPIC,-Wall,-Wextra,-Wno-missing-field-initializers -MMD -MP -c -o $@ $<

$(CUDA_LIBRARY): $(CUDA_OBJECTS)
	@mkdir -p $(@D)
	$(NVCC) -shared $(CUDA_TARGETS) -o $@ $^ -lcublasLt -Xlinker -rpath=$(CUDA_FOLDER)/lib64:$(CUDA_FOLDER)/lib

test-cuda: have-test-tools all $(CUDA_LIBRARY) $(BUILD)/tests/unit/network_devices
	$(TEST_ENV) tests/run $(wildcard tests/cuda/*.bats)
