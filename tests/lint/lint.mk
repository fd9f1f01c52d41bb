# `make lint FILES="a.c b.py"` checks only those.
FILES ?= $(shell find src tests -name '*.[ch]' -o -name '*.cpp' -o -name '*.py')
lint_files = $(filter $(1),$(FILES))

# Clang's analyser does not follow cleanup attributes, and would call each g_autofree a leak. With
# GLib's allocators renamed it still finds double frees and use after free; test-asan finds leaks.
GLIB_ALLOCATORS := $(foreach try,g_ g_try_,$(foreach name,malloc malloc0 realloc, \
	$(try)$(name) $(try)$(name)_n))
# The compiler has checked these two warnings, and understands lock guards and `{0}`.
TIDY_FLAGS := $(foreach name,$(GLIB_ALLOCATORS),-D$(name)=unseen_$(name)) \
	-Wno-unused-variable -Wno-missing-field-initializers -fno-caret-diagnostics

.PHONY: lint lint-all lint-format lint-python lint-includes
lint: need-lint
	$(MAKE) $(PARALLEL) --keep-going --output-sync lint-all

lint-all: lint-format lint-python lint-includes \
	$(patsubst %,$(BUILD)/lint/%.ok,$(call lint_files,%.c))

lint-format:
	clang-format --dry-run --Werror $(call lint_files,%.c %.h %.cpp) </dev/null

lint-python:
	$(if $(call lint_files,%.py),$(PYTHON) -m flake8 $(call lint_files,%.py))

lint-includes:
	$(PYTHON) tests/lint/includes.py $(call lint_files,src/%.c src/%.h)

$(BUILD)/lint/%.ok: % .clang-tidy
	$(call say,LINT,$<)
	mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -Werror -MMD -MP -MT $@ -MF $@.d -c $< -o /dev/null
	clang-tidy --quiet $< -- $(ALL_CFLAGS) $(TIDY_FLAGS)
	touch $@

-include $(wildcard $(BUILD)/lint/*/*/*.d)
