BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
VERSION := 0.1.0

LIBRARIES := gio-unix-2.0 libconfig pangocairo pangoft2 fontconfig freetype2 gdk-pixbuf-2.0 \
	libdrm libudev libinput libevdev libsystemd jansson libpng
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wvla -Wwrite-strings -Wimplicit-fallthrough
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
# Contraction into fused multiply-adds would make frames differ between processors.
ALL_CFLAGS = -std=gnu17 -D_GNU_SOURCE -DCRAWLD_VERSION='"$(VERSION)"' -Isrc -ffp-contract=off \
	-fno-math-errno -fno-trapping-math $(LIBRARY_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LDLIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm

# V=1 shows whole commands.
ifeq ($(V),1)
say = @:
else
MAKEFLAGS += --silent --no-print-directory
say = @printf '  %-6s %s\n' $(1) $(2)
endif

MAINS := $(wildcard src/cli/*_main.c)
SOURCES := $(filter-out $(MAINS),$(wildcard src/*/*.c))
PROGRAMS := $(MAINS:src/cli/%_main.c=$(BUILD)/%)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: all clean
all: $(PROGRAMS)

$(BUILD)/%.o: %.c
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libcrawld.a: $(SOURCES:%.c=$(BUILD)/%.o)
	$(RM) $@
	$(AR) rcs $@ $^

$(PROGRAMS): $(BUILD)/%: $(BUILD)/src/cli/%_main.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

# Until every subcommand has been written.
$(BUILD)/crawld: LDLIBS += -Wl,--warn-unresolved-symbols
$(BUILD)/crawld: override LDFLAGS += $(shell nm $(BUILD)/libcrawld.a 2>/dev/null | \
	sed -nE 's/.* T ([a-z]+_command|loader_serve_if_child)$$/-u \1/p')

$(UNIT_TESTS): %: %.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

clean:
	$(RM) -r $(BUILD)

-include $(wildcard tests/*/*.mk $(BUILD)/*/*/*.d)
