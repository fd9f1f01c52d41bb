#include "display/survey.h"

static void sighting_finish(void *data)
{
    struct sighting *sighting = data;
    g_array_unref(sighting->modes);
    screen_unref(sighting->screen);
}

struct survey *survey_create(void)
{
    struct survey *survey = g_new(struct survey, 1);
    survey->sightings = g_array_new(FALSE, FALSE, sizeof(struct sighting));
    g_array_set_clear_func(survey->sightings, sighting_finish);
    survey->obstacles = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    survey->unfit = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    return survey;
}

void survey_destroy(struct survey *survey)
{
    if (!survey)
        return;
    g_array_unref(survey->sightings);
    g_ptr_array_unref(survey->obstacles);
    g_ptr_array_unref(survey->unfit);
    g_free(survey);
}

struct sighting *survey_add(struct survey *survey, struct screen *screen)
{
    struct sighting sighting = {
        .screen = screen_ref(screen),
        .modes = g_array_new(FALSE, FALSE, sizeof(struct mode)),
    };
    g_array_append_val(survey->sightings, sighting);
    return &g_array_index(survey->sightings, struct sighting, survey->sightings->len - 1);
}

bool survey_has_connection(const struct survey *survey)
{
    for (guint i = 0; i < survey->sightings->len; i++)
        if (g_array_index(survey->sightings, struct sighting, i).modes->len > 0)
            return true;
    return false;
}

const struct sighting *survey_find(const struct survey *survey, const struct screen *screen)
{
    for (guint i = 0; i < survey->sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(survey->sightings, struct sighting, i);
        if (sighting->screen == screen)
            return sighting;
    }
    return NULL;
}
