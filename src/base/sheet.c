#include "base/sheet.h"

struct sheet *sheet_ref(struct sheet *sheet)
{
    g_atomic_ref_count_inc(&sheet->references);
    return sheet;
}

void sheet_unref(struct sheet *sheet)
{
    if (sheet && g_atomic_ref_count_dec(&sheet->references))
        sheet->destroy(sheet);
}
