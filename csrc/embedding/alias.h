/* Walker's alias method: a draw from any distribution for one random number and one memory read. */
#ifndef FS_EMBEDDING_ALIAS_H
#define FS_EMBEDDING_ALIAS_H

#include "common/random.h"

typedef struct {
    uint32_t threshold; /* the slot's own item is drawn with probability threshold / 2^32 */
    uint32_t other;
} fs_alias_slot;

/* `weights` has a positive sum, and is overwritten. */
void fs_alias_build(double *weights, uint32_t count, fs_alias_slot *slots);

static inline uint32_t fs_alias_draw(const fs_alias_slot *slots, uint32_t count, uint64_t bits) {
    uint32_t own = fs_below(bits >> 32, count);
    fs_alias_slot slot = slots[own];
    uint32_t is_own = -(uint32_t)((uint32_t)bits < slot.threshold); /* a mask, as no branch can be predicted */
    return (own & is_own) | (slot.other & ~is_own);
}

#endif
