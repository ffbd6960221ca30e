/* SplitMix64: small, fast, and cheap to start anywhere. */
#ifndef FS_COMMON_RANDOM_H
#define FS_COMMON_RANDOM_H

#include <stdint.h>

static inline uint64_t fs_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/* The starting state of one of a seed's many independent streams. */
static inline uint64_t fs_random_stream(uint64_t seed, uint64_t stream) {
    uint64_t state = fs_random(&seed) + stream;
    return fs_random(&state);
}

/* Scales 32 random bits to 0 .. limit - 1. */
static inline uint32_t fs_below(uint32_t bits, uint32_t limit) { return (uint64_t)bits * limit >> 32; }

#endif
