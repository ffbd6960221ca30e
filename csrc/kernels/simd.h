/* One vector type, as wide as the instruction set that the including file is compiled for. */
#ifndef FS_SIMD_H
#define FS_SIMD_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define FS_LANES 16
#elif defined(__AVX2__)
#define FS_LANES 8
#else
#define FS_LANES 4
#endif

#define FS_INLINE static inline __attribute__((always_inline))

typedef float fs_vec __attribute__((vector_size(4 * FS_LANES)));
typedef int32_t fs_ivec __attribute__((vector_size(4 * FS_LANES)));

FS_INLINE fs_vec fs_load(const float *from) {
    fs_vec value;
    memcpy(&value, from, sizeof value);
    return value;
}

FS_INLINE void fs_store(float *to, fs_vec value) { memcpy(to, &value, sizeof value); }

FS_INLINE float fs_sum(fs_vec value) {
    typedef float quad __attribute__((vector_size(16)));
    union { fs_vec whole; quad parts[FS_LANES / 4]; } split = {value};
    quad total = split.parts[0];
    for (int part = 1; part < FS_LANES / 4; part++) total += split.parts[part];
    return (total[0] + total[2]) + (total[1] + total[3]);
}

#endif
