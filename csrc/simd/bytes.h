/* Between vectors of floats and the narrow integers that a quantised model stores. */
#ifndef FS_SIMD_BYTES_H
#define FS_SIMD_BYTES_H

#include "simd/vector.h"

/* GCC 12 widens and narrows vectors lane by lane, so x86 gets the single instructions by name. */
#if FS_LANES > 4
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

FS_INLINE fs_vec fs_load_bytes(const int8_t *from) {
    fs_ivec wide;
#if FS_LANES == 16
    wide = (fs_ivec)_mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)from));
#elif FS_LANES == 8
    wide = (fs_ivec)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)from));
#elif defined(__SSE2__)
    int32_t four;
    memcpy(&four, from, sizeof four);
    __m128i pairs = _mm_unpacklo_epi8(_mm_cvtsi32_si128(four), _mm_cvtsi32_si128(four));
    wide = (fs_ivec)_mm_unpacklo_epi16(pairs, pairs) >> 24;
#else
    for (int lane = 0; lane < FS_LANES; lane++) wide[lane] = from[lane];
#endif
    return __builtin_convertvector(wide, fs_vec);
}

FS_INLINE fs_ivec fs_load_shorts(const uint16_t *from) {
    uint16_t __attribute__((vector_size(2 * FS_LANES))) narrow;
    memcpy(&narrow, from, sizeof narrow);
    return __builtin_convertvector(narrow, fs_ivec);
}

typedef uint32_t fs_uvec __attribute__((vector_size(4 * FS_LANES)));

/* Lane i is pair[0] * pairs[2 * i] + pair[1] * pairs[2 * i + 1]. */
FS_INLINE fs_uvec fs_pair_products(const int16_t *pair, const int16_t *pairs) {
    fs_uvec products;
#ifdef __SSE2__
    uint32_t both;
    memcpy(&both, pair, sizeof both);
    memcpy(&products, pairs, sizeof products);
    fs_uvec repeated = both + (fs_uvec){0};
#endif
#if FS_LANES == 16
    products = (fs_uvec)_mm512_madd_epi16((__m512i)repeated, (__m512i)products);
#elif FS_LANES == 8
    products = (fs_uvec)_mm256_madd_epi16((__m256i)repeated, (__m256i)products);
#elif defined(__SSE2__)
    products = (fs_uvec)_mm_madd_epi16((__m128i)repeated, (__m128i)products);
#else
    for (int lane = 0; lane < FS_LANES; lane++)
        products[lane] = (uint32_t)(pair[0] * pairs[2 * lane] + pair[1] * pairs[2 * lane + 1]);
#endif
    return products;
}

/* Rounds to the nearest integer from -127 to 127. */
FS_INLINE void fs_store_bytes(int8_t *to, fs_vec value) {
    typedef int8_t bytes __attribute__((vector_size(FS_LANES)));
    value = fs_select(value < 127, value, fs_splat(127));
    value = fs_select(value > -127, value, fs_splat(-127));
    bytes narrow = __builtin_convertvector((fs_ivec)(value + 0x1.8p23f), bytes); /* the sum's low bits */
    memcpy(to, &narrow, sizeof narrow);
}

#endif
