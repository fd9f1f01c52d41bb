# In a ThreadSanitizer build, the linker routes our calls to GLib through glib_order.c.
ifneq ($(findstring -fsanitize=thread,$(CFLAGS)),)
GLIB_ORDER := $(BUILD)/tests/races/glib_order.o
GLIB_ORDERED := $(shell sed -nE 's/^WRAP.[^,]+, (g_[a-z_]+),.*/\1/p' tests/races/glib_order.c)
override LDFLAGS += $(GLIB_ORDER) $(GLIB_ORDERED:%=-Wl,--wrap=%)
$(BUILD)/libcrawld.a: $(SOURCES:%.c=$(BUILD)/%.o) $(GLIB_ORDER)
endif
