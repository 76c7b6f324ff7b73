/* check_kernels NAME: runs the back ends' table on each usable instruction set, one of which must
 * be NAME. It needs no test framework, so that it can be cross-compiled. */
#include <spargo/formats.h>

#include <stdio.h>
#include <string.h>

enum {
    SKIPPED = 77
};

int main(int argc, char **argv)
{
    spg_error error = {.message = "name an instruction set"};
    int index = 0;
    while (argc == 2 && spg_instruction_set_name(index) &&
           strcmp(spg_instruction_set_name(index), argv[1]) != 0)
        index++;
    const bool usable = argc == 2 && spg_instruction_set_probe(index, &error) == SPG_OK;
    const bool passed = usable && spg_backend_check(SPG_BACKEND_NATIVE, &error) == SPG_OK;
    puts(passed ? "passed" : error.message);
    return passed ? 0 : usable ? 1 : SKIPPED;
}
