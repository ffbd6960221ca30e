#include "embedding/block.h"
#include "simd/vector.h"

enum { CHAINS = FS_REGISTERS > 16 ? 16 : 12 }; /* enough independent sums to hide the latency of each */

double FS_VARIANT(fs_multiply_add)(int rounds) {
    volatile float opaque = 0.5f; /* keeps the compiler from working out or dropping the result */
    fs_vec sums[CHAINS], factor = fs_splat(opaque);
    for (int i = 0; i < CHAINS; i++) sums[i] = fs_splat(opaque + i);
    for (int round = 0; round < rounds; round++) {
        FS_UNROLLED for (int i = 0; i < CHAINS; i++) sums[i] = sums[i] * factor + factor;
    }
    for (int i = 0; i < CHAINS; i++) opaque = fs_sum(sums[i]);
    return (double)rounds * CHAINS * FS_LANES;
}
