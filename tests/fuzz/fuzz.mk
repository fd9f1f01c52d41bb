# `make fuzz` runs each tests/fuzz/fuzz_NAME.c under libFuzzer, ASan and UBSan. It starts from the
# files in tests/fuzz/NAME/ and the words in tests/fuzz/NAME.dict, where they exist, and leaves its
# corpus and any failing input in $(BUILD)/fuzz. FUZZ="hours settings" picks targets.
FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_CFLAGS := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
FUZZERS := $(FUZZ:%=$(BUILD)/tests/fuzz/fuzz_%)

$(FUZZERS): %: %.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

.PHONY: fuzz $(FUZZ:%=fuzz-%)
fuzz: need-fuzz
	$(MAKE) $(PARALLEL) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ:%=fuzz-%)

$(FUZZ:%=fuzz-%): fuzz-%: $(BUILD)/tests/fuzz/fuzz_%
	mkdir -p $(BUILD)/corpus/$*
	G_SLICE=always-malloc G_DEBUG=fatal-criticals \
	LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0 \
		$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=$(BUILD)/$*- \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		$(BUILD)/corpus/$* $(wildcard tests/fuzz/$*/) >$(BUILD)/$*.log 2>&1 \
		|| { tail -n 60 $(BUILD)/$*.log; exit 1; }
	echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
