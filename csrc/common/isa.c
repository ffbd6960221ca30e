#include "common/isa.h"

int fs_isa_supported(int isa) {
#if FS_X86_VARIANTS
    /* The same features as ISA_FLAGS in setup.py. The builtin also checks that the OS saves the registers. */
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == FS_ISA_AVX2) return avx2;
    if (isa == FS_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    return isa == FS_ISA_BASELINE;
}
