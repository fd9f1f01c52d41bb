#include "show/scene.h"

void scene_init(struct scene *scene)
{
    *scene = (struct scene){
        .backdrops = g_array_new(false, false, sizeof(struct scene_flat)),
        .strips = g_array_new(false, false, sizeof(struct scene_strip)),
        .flats = g_array_new(false, false, sizeof(struct scene_flat)),
    };
}

void scene_clear(struct scene *scene)
{
    *scene = (struct scene){
        .backdrops = g_array_set_size(scene->backdrops, 0),
        .strips = g_array_set_size(scene->strips, 0),
        .flats = g_array_set_size(scene->flats, 0),
    };
}

void scene_finish(struct scene *scene)
{
    g_clear_pointer(&scene->backdrops, g_array_unref);
    g_clear_pointer(&scene->strips, g_array_unref);
    g_clear_pointer(&scene->flats, g_array_unref);
}
