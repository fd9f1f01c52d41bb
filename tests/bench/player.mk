$(BUILD)/tests/bench/player: %: %.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

.PHONY: bench-player
bench-player: $(BUILD)/tests/bench/player
	$<
