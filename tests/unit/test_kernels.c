#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "../kernels/compare.h"

static void every_supported_set_equals_plain_c(void **state)
{
    (void)state;
    if (!kernels_supported(1))
        skip();
    for (int index = 1; kernels_supported(index); index++)
        assert_int_equal(compare_with_scalar(kernels_supported(index)), 0);
}

static void environment_caps_the_choice(void **state)
{
    (void)state;
    const struct kernels *best = NULL;
    for (int index = 0; kernels_supported(index); index++) {
        best = kernels_supported(index);
        setenv("CRAWLD_CPU", best->name, 1);
        assert_ptr_equal(kernels_choose(), best);
    }
    unsetenv("CRAWLD_CPU");
    assert_ptr_equal(kernels_choose(), best);
}

static void blend_gives_the_weighted_mean(void **state)
{
    (void)state;
    uint8_t upper[BLEND_UNIT] = {255, 0, 100}, lower[BLEND_UNIT] = {255, 255, 200}, out[BLEND_UNIT];
    kernels_scalar.blend(out, &(struct blend){2, {upper, lower}, {96, 32}, 0}, 0,
                         (struct blocks){1, BLEND_UNIT});
    assert_memory_equal(out, ((uint8_t[]){255, 64, 125, 0}), 4);
}

static void remap_with(uint32_t *out, const uint8_t *row, double origin, double step)
{
    struct tap_place places[REMAP_UNIT / TAPS_GROUP];
    struct taps taps = taps_make((struct scaling){origin, step, 128}, 0, REMAP_UNIT, places);
    struct remap remap = {{row, row, row}, {0, GAIN_ONE / 2, GAIN_ONE}};
    kernels_scalar.remap((struct target){out, false}, &remap, &taps,
                         (struct blocks){1, REMAP_UNIT});
}

static void remap_averages_the_area_under_each_pixel(void **state)
{
    (void)state;
    const uint8_t row[128 + TAPS_MARGIN] = {0, 200, 0, 0, 100, 255, 255, 255, 255};
    uint32_t out[REMAP_UNIT];
    remap_with(out, row, 0, 1);
    assert_memory_equal(out, ((uint32_t[]){0, 0xc86400, 0, 0, 0x643200, 0xff8000}), 24);
    remap_with(out, row, 0.5, 1);
    assert_memory_equal(out, ((uint32_t[]){0x643200, 0x643200, 0, 0x321900}), 16);
    remap_with(out, row, 0.5, 2);
    assert_memory_equal(out, ((uint32_t[]){0x643200, 0x190d00, 0xd86c00, 0xff8000}), 16);
}

static void remap_keeps_a_flat_row_flat_at_every_step(void **state)
{
    (void)state;
    uint8_t row[128 + TAPS_MARGIN];
    memset(row, 255, sizeof row);
    for (int step = 1; step <= 300; step++) {
        uint32_t out[REMAP_UNIT];
        remap_with(out, row, 2 + step / 37.0, step / 100.0);
        for (int x = 0; x < REMAP_UNIT; x++)
            assert_int_equal(out[x], 0xff8000);
    }
}

static void over_shows_through_by_alpha(void **state)
{
    (void)state;
    uint32_t under[PIXEL_UNIT] = {0x102030, 0x102030, 0xff00ff};
    kernels_scalar.over(under, (uint32_t[PIXEL_UNIT]){0, 0xff405060, 0x80008000}, PIXEL_UNIT);
    assert_memory_equal(under, ((uint32_t[]){0x102030, 0x405060, 0x7f807f}), 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_supported_set_equals_plain_c),
        cmocka_unit_test(environment_caps_the_choice),
        cmocka_unit_test(blend_gives_the_weighted_mean),
        cmocka_unit_test(remap_averages_the_area_under_each_pixel),
        cmocka_unit_test(remap_keeps_a_flat_row_flat_at_every_step),
        cmocka_unit_test(over_shows_through_by_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
