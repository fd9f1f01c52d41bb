BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
VERSION := 0.1.0

LIBRARIES := gio-unix-2.0 libconfig pangocairo pangoft2 fontconfig freetype2 gdk-pixbuf-2.0 \
	libdrm libudev libinput libevdev libsystemd jansson
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wvla -Wwrite-strings -Wimplicit-fallthrough
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
# Contraction into fused multiply-adds would make frames differ between processors.
ALL_CFLAGS = -std=gnu17 -D_GNU_SOURCE -DCRAWLD_VERSION='"$(VERSION)"' -Isrc -ffp-contract=off \
	-fno-math-errno $(LIBRARY_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LDLIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm

MAINS := $(wildcard src/cli/*_main.c)
SOURCES := $(filter-out $(MAINS),$(wildcard src/*/*.c))
PROGRAMS := $(MAINS:src/cli/%_main.c=$(BUILD)/%)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: all clean
all: $(PROGRAMS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libcrawld.a: $(SOURCES:%.c=$(BUILD)/%.o)
	$(RM) $@
	$(AR) rcs $@ $^

$(PROGRAMS): $(BUILD)/%: $(BUILD)/src/cli/%_main.o $(BUILD)/libcrawld.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(UNIT_TESTS): %: %.o $(BUILD)/libcrawld.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

clean:
	$(RM) -r $(BUILD)

-include $(wildcard tests/*/*.mk $(BUILD)/*/*/*.d)
