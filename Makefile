BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON := /usr/bin/python3
VERSION := 0.1.0

LIBRARIES := gio-unix-2.0 libconfig pangocairo pangoft2 fontconfig freetype2 gdk-pixbuf-2.0 \
	libdrm libudev libinput libevdev libsystemd jansson libpng libzstd
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wvla -Wwrite-strings -Wimplicit-fallthrough

# These are empty where a library is missing, so that the targets that install it still work.
library_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
library_libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)
LIBRARY_CFLAGS := $(call library_cflags,$(LIBRARIES)) $(call library_cflags,sdl2)
LIBRARY_LIBS := $(call library_libs,$(LIBRARIES))
SDL_LIBS := $(call library_libs,sdl2)

# Contraction into fused multiply-adds would make frames differ between processors.
ALL_CFLAGS = -std=gnu17 -D_GNU_SOURCE -DCRAWLD_VERSION='"$(VERSION)"' -Isrc -ffp-contract=off \
	-fno-math-errno -fno-trapping-math $(LIBRARY_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LDLIBS := -Wl,--as-needed $(LIBRARY_LIBS) -lm

# V=1 shows whole commands.
ifeq ($(V),1)
say = @:
else
MAKEFLAGS += --silent --no-print-directory
say = @printf '  %-6s %s\n' $(1) $(2)
endif

# For a second make, which sees the packages that the first has installed: $(MAKE) $(PARALLEL).
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

MAINS := $(wildcard src/cli/*_main.c)
PREVIEW_SOURCES := src/cli/preview_window.c
SOURCES := $(filter-out $(MAINS) $(PREVIEW_SOURCES),$(wildcard src/*/*.c))
PREVIEW := $(BUILD)/crawld-preview
PROGRAMS := $(filter-out $(if $(SDL_LIBS),,$(PREVIEW)),$(MAINS:src/cli/%_main.c=$(BUILD)/%))

.PHONY: all clean run FORCE
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/%.o: %.c
	$(if $(LIBRARY_LIBS),,$(error Libraries are missing. `make need-build` installs them))
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libcrawld.a: $(SOURCES:%.c=$(BUILD)/%.o)
	$(RM) $@
	$(AR) rcs $@ $^

$(PREVIEW): LDLIBS += $(SDL_LIBS)
$(PREVIEW): $(PREVIEW_SOURCES:%.c=$(BUILD)/%.o)
$(PROGRAMS): $(BUILD)/%: $(BUILD)/src/cli/%_main.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) -o $@

# need-NAME installs what is missing of the list etc/packages/NAME.
need-%: FORCE
	etc/make/need $*

run: need-build
	+MAKE="$(MAKE) $(PARALLEL)" etc/make/run $(BUILD)

clean:
	$(RM) -r $(BUILD)

# tests.mk comes last, as it reads what the other fragments set.
include $(wildcard etc/make/*.mk tests/*/*.mk tests/tests.mk $(BUILD)/*/*/*.d)
