# Loaded into the guest's daemon, and so never built with a sanitizer.
$(BUILD)/tests/shim/faults.so: tests/shim/faults.c
	$(call say,CC,$<)
	mkdir -p $(@D)
	$(CC) $(filter-out -fsanitize=%,$(ALL_CFLAGS)) -shared -fPIC $< -o $@

TEST_NEEDS += $(BUILD)/tests/shim/faults.so
