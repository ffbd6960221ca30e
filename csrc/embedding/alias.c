#include "embedding/alias.h"

void fs_alias_build(double *weights, uint32_t count, fs_alias_slot *slots) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) total += weights[i];
    for (uint32_t i = 0; i < count; i++) {
        weights[i] *= count / total;
        slots[i] = (fs_alias_slot){UINT32_MAX, i};
    }
    uint32_t heavy = 0;
    for (uint32_t scan = 0; scan < count; scan++) {
        /* A heavy item tops up a light one. If that leaves it light and the scan has passed it, it is next. */
        for (uint32_t light = scan; light <= scan && weights[light] < 1; light = heavy) {
            while (heavy < count && weights[heavy] < 1) heavy++;
            if (heavy == count) return; /* what is left is within rounding of 1 */
            slots[light] = (fs_alias_slot){(uint32_t)(weights[light] * 0x1p32), heavy};
            weights[heavy] -= 1 - weights[light];
        }
    }
}
