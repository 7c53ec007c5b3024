# `#pragma omp simd` tells the compiler that a loop's iterations are independent; it brings in no threads.
LANGUAGE += -fopenmp-simd

# The network's kernels are little but multiply-adds, and fused ones are up to twice as fast. The price is that a CPU
# without them differs in the last digits.
$(BUILD)/lib/nn/product.o $(BUILD)/lib/readnet/kernels_gates.o $(BUILD)/lib/readnet/kernels_rows.o: LANGUAGE += -ffp-contract=fast

# Without these, GCC clamps by comparing and blending instead of min and max, which doubles the cost of the gates.
$(BUILD)/lib/readnet/kernels_gates.o: LANGUAGE += -ffinite-math-only -fno-signed-zeros
