#include "simd/kernels.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

const struct kernels *kernels_supported(int index)
{
    const struct kernels *sets[3] = {&kernels_scalar};
    int count = 1;
#if defined(KERNELS_X86)
    if (__builtin_cpu_supports("ssse3"))
        sets[count++] = &kernels_ssse3;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
        sets[count++] = &kernels_avx2;
#elif defined(KERNELS_NEON) && defined(__arm__)
    if (getauxval(AT_HWCAP) & HWCAP_ARM_NEON)
        sets[count++] = &kernels_neon;
#elif defined(KERNELS_NEON)
    sets[count++] = &kernels_neon;
#endif
    return index < count ? sets[index] : NULL;
}

const struct kernels *kernels_choose(void)
{
    const char *cap = getenv("CRAWLD_CPU");
    int index = 0;
    while (kernels_supported(index + 1) && !(cap && !strcmp(cap, kernels_supported(index)->name)))
        index++;
    return kernels_supported(index);
}

void kernels_fence(void)
{
    __sync_synchronize();
}
