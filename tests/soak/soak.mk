# Endurance runs, too long for CI. SOAK_RELOADS=1000 makes the reload run shorter.
.PHONY: soak
soak: need-test
	$(call run_tests,$(BUILD),tests/soak -s)
