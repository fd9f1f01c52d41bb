/* Times the real renderer on a made-up page, so that a mode can be chosen before any is set. */
#include "stage/stage.h"

#include "render/renderer.h"
#include "stage/band_making.h"

#define FRAMES 4
/* Lines of text leave about a quarter of the page's rows blank. */
#define INKED_ROWS (BAND_ROWS * 3 / 4)

struct sample_page {
    GPtrArray *bands;
    guint next;
};

/* Every frame asks for the same bands in the same order. */
static const struct band *get_band(void *context, const struct band_request *request)
{
    struct sample_page *page = context;
    if (page->next == page->bands->len) {
        struct band *band = band_create(request->size.width, SHEET_TINTED);
        for (int row = 0; row < INKED_ROWS; row++)
            memset(band_row(band, 0, row), 128, band->width);
        band_find_ink(band);
        g_ptr_array_add(page->bands, band_shrink(band, request->halved));
    }
    return page->bands->pdata[page->next++];
}

int64_t stage_estimate_frame_ns(const struct view *view)
{
    struct sheet sheet = {.id = 1, .kind = SHEET_TINTED, .aspect = 1000};
    struct scene_strip strip = {
        .sheet = &sheet, .plane = {0, 1, 3, 1, 0.3}, .risen = sheet.aspect / 2, .opacity = 1};
    struct scene scene;
    scene_init(&scene);
    scene.stars = 400;
    g_array_append_val(scene.strips, strip);

    g_autoptr(GPtrArray) bands = g_ptr_array_new_with_free_func((GDestroyNotify)band_destroy);
    ptrdiff_t pitch = (ptrdiff_t)view->panel.width * view->format.bytes;
    g_autofree uint8_t *pixels = g_try_malloc_n(view->panel.height, pitch);
    struct surface buffer = {pixels, view->panel.width, view->panel.height, pitch};
    struct renderer *renderer = renderer_create(view, kernels_choose());
    /* A board that cannot spare one buffer of this size cannot hold the mode. */
    int64_t fastest = NS_PER_SECOND;
    for (int frame = 0; pixels && frame < FRAMES; frame++) {
        sheet.color = 0xffffff - frame;
        int64_t start = clock_thread_cpu_ns();
        renderer_arrange(renderer, &scene,
                         (struct band_source){get_band, &(struct sample_page){.bands = bands}});
        renderer_draw(renderer, &buffer, 0, NULL);
        fastest = MIN(fastest, clock_thread_cpu_ns() - start);
    }
    renderer_destroy(renderer);
    scene_finish(&scene);
    return fastest;
}
