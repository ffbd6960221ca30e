/* One vector type, as wide as the instruction set that the including file is compiled for. */
#ifndef FS_SIMD_VECTOR_H
#define FS_SIMD_VECTOR_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define FS_LANES 16
#elif defined(__AVX2__)
#define FS_LANES 8
#else
#define FS_LANES 4
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
#define FS_REGISTERS 32
#else
#define FS_REGISTERS 16
#endif

/* Keeps the compiler from loading a vector again for each use. */
#if defined(__AVX2__)
#define FS_IN_REGISTER(vector) __asm__("" : "+v"(vector))
#else
#define FS_IN_REGISTER(vector) (void)(vector)
#endif

#define FS_UNROLLED _Pragma("GCC unroll 16")
#define FS_INLINE static inline __attribute__((always_inline))

typedef float fs_vec __attribute__((vector_size(4 * FS_LANES)));
typedef int32_t fs_ivec __attribute__((vector_size(4 * FS_LANES)));

FS_INLINE fs_vec fs_load(const float *from) {
    fs_vec value;
    memcpy(&value, from, sizeof value);
    return value;
}

FS_INLINE void fs_store(float *to, fs_vec value) { memcpy(to, &value, sizeof value); }

/* Fetches a cache line for writing. A line fetched for reading would cost a second trip to the core that has it. */
FS_INLINE void fs_prefetch(const float *line) {
#if defined(__AVX2__)
    __asm__("prefetchw %0" : : "m"(*line)); /* Haswell, which lacks it, ignores it */
#else
    __builtin_prefetch(line, 1);
#endif
}

FS_INLINE float fs_sum(fs_vec value) {
    typedef float quad __attribute__((vector_size(16)));
    union { fs_vec whole; quad parts[FS_LANES / 4]; } split = {value};
    quad total = split.parts[0];
    for (int part = 1; part < FS_LANES / 4; part++) total += split.parts[part];
    return (total[0] + total[2]) + (total[1] + total[3]);
}

FS_INLINE fs_vec fs_splat(float value) { return value - (fs_vec){0}; }

/* Lane by lane, `mask ? yes : no`, for a mask that a comparison gave. */
FS_INLINE fs_vec fs_select(fs_ivec mask, fs_vec yes, fs_vec no) {
    return (fs_vec)((mask & (fs_ivec)yes) | (~mask & (fs_ivec)no));
}

FS_INLINE fs_vec fs_abs(fs_vec value) { return (fs_vec)((fs_ivec)value & INT32_MAX); }

/* e^x to a relative 4e-6, for |x| below 87. */
FS_INLINE fs_vec fs_exp(fs_vec x) {
    const float rounder = 0x1.8p23f; /* adding it leaves the nearest integer in the low bits */
    typedef uint32_t bits __attribute__((vector_size(4 * FS_LANES)));
    fs_vec shifted = x * 1.44269504f + rounder;
    fs_vec rest = x - (shifted - rounder) * 0.693147181f;
    fs_vec series = 1 + rest * (1 + rest * (0.5f + rest * (1 / 6.f + rest * (1 / 24.f + rest * (1 / 120.f)))));
    return series * (fs_vec)(((bits)shifted + 127) << 23);
}

#endif
