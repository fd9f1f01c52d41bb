# Each instruction set against plain C, on processors that have it and no better one.
KERNEL_CHECK := tests/kernels/main.c $(wildcard src/simd/*.c)

$(BUILD)/kernels/%: $(KERNEL_CHECK) $(wildcard src/simd/*.h) tests/kernels/compare.h \
		| need-test-kernels
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$*-gcc -std=gnu17 -O2 -ffp-contract=off -static -Isrc $(WARNINGS) -Werror $(KERNEL_CHECK) -o $@

.PHONY: test-kernels
test-kernels: $(addprefix $(BUILD)/kernels/,x86_64-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf)
	qemu-x86_64 -cpu qemu64 $(BUILD)/kernels/x86_64-linux-gnu scalar
	qemu-x86_64 -cpu Denverton,check=off $(BUILD)/kernels/x86_64-linux-gnu ssse3
	qemu-x86_64 -cpu max $(BUILD)/kernels/x86_64-linux-gnu avx2
	qemu-aarch64 -cpu cortex-a53 $(BUILD)/kernels/aarch64-linux-gnu neon
	qemu-arm -cpu cortex-a7 $(BUILD)/kernels/arm-linux-gnueabihf neon
	qemu-arm -cpu cortex-r5f $(BUILD)/kernels/arm-linux-gnueabihf scalar
