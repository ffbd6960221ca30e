#include "block.h"

#include "kernels/simd.h"

#define UNROLLED _Pragma("GCC unroll 16")

/* Pairs are laid out as in fs_block.weights. A tile is the pairs whose scores fill one vector. */
enum {
    TILE_INPUTS = FS_LANES < FS_BLOCK_INPUTS ? FS_LANES : FS_BLOCK_INPUTS,
    TILE_OUTPUTS = FS_LANES / TILE_INPUTS,
};

/* Lane numbers in two vectors laid end to end. Shuffles are cheapest within groups of four lanes. */
#if FS_LANES == 16
#define IN_EACH_QUAD(a, b, c, d) a, b, c, d, a + 4, b + 4, c + 4, d + 4, a + 8, b + 8, c + 8, d + 8, a + 12, b + 12, c + 12, d + 12
#define EVEN_QUADS(at) QUAD(at), QUAD(at + 8), QUAD(at + 16), QUAD(at + 24)
#elif FS_LANES == 8
#define IN_EACH_QUAD(a, b, c, d) a, b, c, d, a + 4, b + 4, c + 4, d + 4
#define EVEN_QUADS(at) QUAD(at), QUAD(at + 8)
#else
#define IN_EACH_QUAD(a, b, c, d) a, b, c, d
#endif
#define QUAD(at) at, at + 1, at + 2, at + 3

#if defined(__clang__)
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (fs_ivec){__VA_ARGS__})
#endif

/* Lane i of the result is the sum of the lanes of sums[i]. */
FS_INLINE fs_vec sum_each(fs_vec sums[FS_LANES]) {
    UNROLLED for (int count = FS_LANES / 2; count >= 1; count /= 2) {
        UNROLLED for (int i = 0; i < count; i++) {
            fs_vec a = sums[2 * i], b = sums[2 * i + 1];
            if (count >= FS_LANES / 4)
                sums[i] = SHUFFLE(a, b, IN_EACH_QUAD(0, 2, FS_LANES, FS_LANES + 2)) +
                          SHUFFLE(a, b, IN_EACH_QUAD(1, 3, FS_LANES + 1, FS_LANES + 3));
#if FS_LANES > 4
            else
                sums[i] = SHUFFLE(a, b, EVEN_QUADS(0)) + SHUFFLE(a, b, EVEN_QUADS(4));
#endif
        }
    }
    return sums[0];
}

FS_INLINE void score(const fs_block *block, const fs_block *next, const int inputs, int stride, float *scores) {
    for (int output = 0; output < block->output_count; output += TILE_OUTPUTS) {
        const float *rows[TILE_OUTPUTS], *ahead = next->inputs[output / TILE_OUTPUTS % FS_BLOCK_INPUTS];
        UNROLLED for (int j = 0; j < TILE_OUTPUTS; j++)
            rows[j] = block->outputs[output + j < block->output_count ? output + j : output];
        UNROLLED for (int first = 0; first < FS_BLOCK_INPUTS; first += TILE_INPUTS) {
            fs_vec sums[FS_LANES] = {0};
            for (int at = 0; first < inputs && at < stride; at += FS_LANES) {
                __builtin_prefetch(ahead + at, 1);
                UNROLLED for (int i = 0; i < TILE_INPUTS; i++) {
                    if (first + i >= inputs) continue;
                    fs_vec input = fs_load(block->inputs[first + i] + at);
                    UNROLLED for (int j = 0; j < TILE_OUTPUTS; j++)
                        sums[j * TILE_INPUTS + i] += input * fs_load(rows[j] + at);
                }
            }
            fs_store(scores + output * FS_BLOCK_INPUTS + first, sum_each(sums));
        }
    }
}

/* Turns scores into step sizes, in place. */
FS_INLINE void find_steps(const fs_block *block, float alpha, float *scores, double *loss) {
    const fs_vec zero = {0}, limit = fs_splat(20); /* keeps exp in range and the steps clear of denormals */
    fs_vec losses = zero;
    for (int at = 0; at < block->output_count * FS_BLOCK_INPUTS; at += FS_LANES) {
        fs_vec weight = fs_load((const float *)block->weights + at), score = fs_load(scores + at);
        fs_vec margin = fs_select(weight < 0, -score, score), size = fs_abs(score);
        fs_vec odds = fs_exp(-fs_select(size > limit, limit, size));
        fs_store(scores + at, alpha * weight * fs_select(margin < 0, fs_splat(1), odds) / (1 + odds));
        if (loss) {
            fs_vec z = odds / (2 + odds), zz = z * z; /* log(1 + odds) is 2 atanh(z) */
            fs_vec log1p = z * (2 + zz * (2 / 3.f + zz * (2 / 5.f + zz * (2 / 7.f))));
            losses += fs_abs(weight) * (log1p + fs_select(margin < 0, size, zero));
        }
    }
    if (loss) *loss += fs_sum(losses);
}

/* A column of the inputs and of their changes stays in registers while the outputs stream past. */
FS_INLINE void step(const fs_block *block, const fs_block *next, const int inputs, int stride, const float *steps) {
    const int outputs = block->output_count;
    for (int at = 0; at < stride; at += FS_LANES) {
        fs_vec before[FS_BLOCK_INPUTS], change[FS_BLOCK_INPUTS] = {0};
        UNROLLED for (int i = 0; i < inputs; i++) before[i] = fs_load(block->inputs[i] + at);
        for (int j = 0; j < outputs; j++) {
            __builtin_prefetch(next->outputs[j] + at, 1);
            float *row = block->outputs[j] + at;
            fs_vec output = fs_load(row), after = output;
            UNROLLED for (int i = 0; i < inputs; i++) {
                float size = steps[j * FS_BLOCK_INPUTS + i];
                change[i] += size * output;
                after += size * before[i];
            }
            fs_store(row, after);
        }
        for (int j = outputs; j < next->output_count; j++) __builtin_prefetch(next->outputs[j] + at, 1);
        UNROLLED for (int i = 0; i < inputs; i++)
            fs_store(block->inputs[i] + at, fs_load(block->inputs[i] + at) + change[i]);
    }
}

void FS_VARIANT(fs_block_update)(const fs_block *block, const fs_block *next, int stride, float alpha, double *loss) {
    _Alignas(64) float pairs[FS_BLOCK_OUTPUTS * FS_BLOCK_INPUTS];
    /* A constant number of inputs lets the compiler keep them in registers. */
#define CASE(inputs)                                  \
    case inputs:                                      \
        score(block, next, inputs, stride, pairs);    \
        find_steps(block, alpha, pairs, loss);        \
        step(block, next, inputs, stride, pairs);     \
        break;
    switch (block->input_count) { CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) }
}
