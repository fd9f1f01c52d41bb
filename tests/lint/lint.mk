# `make lint FILES="a.c b.py"` checks only those.
FILES ?= $(shell find src tests -name '*.[ch]' -o -name '*.cpp' -o -name '*.py')
lint_files = $(filter $(1),$(FILES))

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
	clang-tidy --quiet $< -- $(ALL_CFLAGS) -fno-caret-diagnostics
	touch $@

-include $(wildcard $(BUILD)/lint/*/*/*.d)
