.PHONY: soak-screens
soak: soak-screens
soak-screens: need-test
	$(call run_tests,$(BUILD),tests/guest/soak_screens.py -s)
