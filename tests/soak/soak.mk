# Endurance runs, too long for CI.
.PHONY: soak
soak: need-test
	$(call run_tests,$(BUILD),tests/soak -s)
