# The pages are committed, as a cross build could not run the program that makes them.
REFERENCE := $(BUILD)/tests/reference/reference
TEST_NEEDS += $(REFERENCE)

$(REFERENCE): %: %.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

.PHONY: reference
reference: $(REFERENCE)
	set -e; for page in docs/settings.md docs/man/crawld.conf.5; do \
		$(REFERENCE) $$page >$(REFERENCE).page; cp $(REFERENCE).page $$page; done
