# The fragments in the folders below may add to TEST_NEEDS.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))
THREADED_TESTS := $(wildcard $(patsubst %,tests/unit/test_%.c,log outputs stage watcher) \
	$(patsubst %,tests/cli/test_%.py,alert control reload watch))

$(BUILD)/tests/unit/libhelpers.a: $(UNIT_HELPERS:%.c=$(BUILD)/%.o)
	mkdir -p $(@D)
	$(RM) $@
	$(AR) rcs $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/tests/unit/libhelpers.a $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

.PHONY: test-programs test test-quick test-packages test-asan test-tsan
test-programs: all $(UNIT_TESTS) $(TEST_NEEDS)

# $(call run_tests,BUILD,TESTS,VARIABLES); TESTS=... on the command line picks others.
define run_tests
+$(MAKE) $(PARALLEL) BUILD=$(1) $(3) test-programs
CRAWLD_BUILD=$(1) $(PYTHON) tests/run.py $(or $(TESTS),$(2))
endef
sanitized = CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=$(1) -fno-sanitize-recover=all'

test: need-test
	$(call run_tests,$(BUILD),tests/unit tests/cli tests/guest -m 'not packages')

test-quick: need-test-quick
	$(call run_tests,$(BUILD),tests/unit tests/cli)

test-packages: need-test-packages
	$(call run_tests,$(BUILD),tests/guest -m packages)

ADDRESS_AND_UNDEFINED := address,undefined,float-cast-overflow
test-asan: export G_SLICE = always-malloc
test-asan: export LSAN_OPTIONS = suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0
# An exit code of their own, as many tests expect 1.
test-asan: export ASAN_OPTIONS = exitcode=66:verify_asan_link_order=0
test-asan: export UBSAN_OPTIONS = exitcode=66:print_stacktrace=1
test-asan: need-test-quick
	$(call run_tests,$(BUILD)/asan,tests/unit tests/cli,$(call sanitized,$(ADDRESS_AND_UNDEFINED)))

test-tsan: export G_SLICE = always-malloc
test-tsan: export TSAN_OPTIONS = halt_on_error=1:atexit_sleep_ms=0:suppressions=$(CURDIR)/tests/races.supp
test-tsan: need-test-quick
	$(call run_tests,$(BUILD)/tsan,$(THREADED_TESTS),$(call sanitized,thread))
