/* Instruction sets: which ones the CPU runs, and how a call reaches the variant compiled for one.
 *
 * A *.simd.c file defines `void FS_VARIANT(fs_work)(...)`. Its header declares the variants with
 * `FS_DECLARE_VARIANTS(void, fs_work, (...))`, and callers write `FS_CHOOSE(isa, fs_work)(...)`. */
#ifndef FS_COMMON_ISA_H
#define FS_COMMON_ISA_H

enum { FS_ISA_BASELINE, FS_ISA_AVX2, FS_ISA_AVX512 };

/* Whether this build holds the variant, and the CPU has every feature it was compiled for. */
int fs_isa_supported(int isa);

#define FS_JOIN_(name, isa) name##_##isa
#define FS_JOIN(name, isa) FS_JOIN_(name, isa)
#define FS_VARIANT(name) FS_JOIN(name, FS_ISA)

#define FS_DECLARE_VARIANTS(result, name, parameters) \
    result name##_baseline parameters;                \
    result name##_avx2 parameters;                    \
    result name##_avx512 parameters

#if FS_X86_VARIANTS
#define FS_CHOOSE(isa, name) \
    ((isa) == FS_ISA_AVX512 ? name##_avx512 : (isa) == FS_ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define FS_CHOOSE(isa, name) ((void)(isa), name##_baseline)
#endif

#endif
