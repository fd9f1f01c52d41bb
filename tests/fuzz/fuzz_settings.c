/* Any bytes are either refused with a reason, or accepted and the same after being saved. */
#include "config/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(settings_t) settings = settings_parse(text, "/fuzz/crawld.conf", problems);
    g_assert_true(!settings == (problems->len > 0));
    for (unsigned i = 0; i < problems->len; i++) {
        g_assert_true(g_utf8_validate(problems->pdata[i], -1, NULL));
        g_assert_null(strchr(problems->pdata[i], '\n'));
    }
    if (settings) {
        g_autoptr(GVariant) saved = g_variant_ref_sink(settings_save(settings));
        g_autoptr(settings_t) restored = settings_restore(saved, NULL);
        g_assert_cmpstr(restored ? restored->digest : NULL, ==, settings->digest);
    }
    return 0;
}
