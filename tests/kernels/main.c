/* Runs on an emulated processor. The argument is the set that should be chosen there. */
#include "compare.h"

int main(int argc, char **argv)
{
    const struct kernels *chosen = kernels_choose();
    if (argc != 2 || strcmp(chosen->name, argv[1]) != 0) {
        printf("chose %s, which is not the set expected\n", chosen->name);
        return 1;
    }
    int failures = compare_with_scalar(chosen);
    printf("%s: %d disagreements with plain C\n", chosen->name, failures);
    return failures != 0;
}
