#include "embedding/block.h"

#include "simd/vector.h"

/* Pairs are laid out as in fs_block.weights. A tile is the pairs whose scores fill one vector. */
enum {
    TILE_INPUTS = FS_LANES < FS_BLOCK_INPUTS ? FS_LANES : FS_BLOCK_INPUTS,
    TILE_OUTPUTS = FS_LANES / TILE_INPUTS,
    MAX_WIDTH = 4,
    LINE_FLOATS = 16,
};

/* Lane numbers in two vectors laid end to end. Shuffles are cheapest within groups of four lanes. */
#if FS_LANES == 16
#define IN_EACH_QUAD(a, b, c, d) \
    a, b, c, d, a + 4, b + 4, c + 4, d + 4, a + 8, b + 8, c + 8, d + 8, a + 12, b + 12, c + 12, d + 12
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

/* Each of these halves the number of lanes that hold the parts of one sum, and packs two vectors into one. */
FS_INLINE fs_vec fold_lanes(fs_vec a, fs_vec b) {
    return SHUFFLE(a, b, IN_EACH_QUAD(0, 2, FS_LANES, FS_LANES + 2)) +
           SHUFFLE(a, b, IN_EACH_QUAD(1, 3, FS_LANES + 1, FS_LANES + 3));
}

#if FS_LANES > 4
FS_INLINE fs_vec fold_quads(fs_vec a, fs_vec b) { return SHUFFLE(a, b, EVEN_QUADS(0)) + SHUFFLE(a, b, EVEN_QUADS(4)); }
#endif

FS_INLINE fs_vec fold_four(const fs_vec *sums) {
    return fold_lanes(fold_lanes(sums[0], sums[1]), fold_lanes(sums[2], sums[3]));
}

/* Lane i of the result is the sum of the lanes of sums[i]. */
FS_INLINE fs_vec sum_each(const fs_vec sums[FS_LANES]) {
#if FS_LANES == 16
    return fold_quads(fold_quads(fold_four(sums), fold_four(sums + 4)),
                      fold_quads(fold_four(sums + 8), fold_four(sums + 12)));
#elif FS_LANES == 8
    return fold_quads(fold_four(sums), fold_four(sums + 4));
#else
    return fold_four(sums);
#endif
}

/* The rows of `next` are fetched twice: here, and again in `step`. The processor's own prefetcher often gets to a
 * line first, and fetches it for reading only. If another core has that line, a store would then wait for it. */
FS_INLINE void score(const fs_block *block, const fs_block *next, const int inputs, size_t stride, float *scores) {
    for (int output = 0; output < block->output_count; output += TILE_OUTPUTS) {
        const float *rows[TILE_OUTPUTS], *ahead[TILE_OUTPUTS + 1];
        FS_UNROLLED for (int j = 0; j < TILE_OUTPUTS; j++) {
            rows[j] = block->outputs[output + j < block->output_count ? output + j : output];
            ahead[j] = next->outputs[output + j];
        }
        ahead[TILE_OUTPUTS] = next->inputs[(unsigned)output / TILE_OUTPUTS % FS_BLOCK_INPUTS];
        FS_UNROLLED for (int first = 0; first < FS_BLOCK_INPUTS; first += TILE_INPUTS) {
            fs_vec sums[FS_LANES];
            FS_UNROLLED for (int i = 0; i < FS_LANES; i++) sums[i] = fs_splat(0);
            for (size_t at = 0; first < inputs && at < stride; at += FS_LANES) {
                FS_UNROLLED for (int j = 0; j <= TILE_OUTPUTS; j++) fs_prefetch(ahead[j] + at);
                FS_UNROLLED for (int i = 0; i < TILE_INPUTS; i++) {
                    if (first + i >= inputs) continue;
                    fs_vec input = fs_load(block->inputs[first + i] + at);
                    if (TILE_OUTPUTS > 1) FS_IN_REGISTER(input);
                    FS_UNROLLED for (int j = 0; j < TILE_OUTPUTS; j++)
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

/* A strip of the inputs and of their changes, `width` vectors wide, stays in registers while the outputs pass. */
FS_INLINE void step_strip(const fs_block *block, const fs_block *next, const float *steps, const int first,
                          const int inputs, size_t at, const int width) {
    fs_vec before[FS_BLOCK_INPUTS][MAX_WIDTH], change[FS_BLOCK_INPUTS][MAX_WIDTH];
    FS_UNROLLED for (int i = 0; i < inputs; i++) {
        FS_UNROLLED for (int k = 0; k < width; k++) {
            if (k * FS_LANES % LINE_FLOATS == 0) fs_prefetch(next->inputs[first + i] + at + k * FS_LANES);
            before[i][k] = fs_load(block->inputs[first + i] + at + k * FS_LANES);
            change[i][k] = fs_splat(0);
        }
    }
    for (int j = 0, outputs = block->output_count; j < outputs; j++) {
        const float *sizes = steps + j * FS_BLOCK_INPUTS + first, *ahead = next->outputs[j] + at;
        float *row = block->outputs[j] + at;
        fs_vec output[MAX_WIDTH], after[MAX_WIDTH];
        FS_UNROLLED for (int k = 0; k < width; k++) {
            if (first == 0 && k * FS_LANES % LINE_FLOATS == 0) fs_prefetch(ahead + k * FS_LANES);
            after[k] = output[k] = fs_load(row + k * FS_LANES);
        }
        FS_UNROLLED for (int i = 0; i < inputs; i++) {
            fs_vec size = fs_splat(sizes[i]);
            FS_UNROLLED for (int k = 0; k < width; k++) {
                change[i][k] += size * output[k];
                after[k] += size * before[i][k];
            }
        }
        FS_UNROLLED for (int k = 0; k < width; k++) fs_store(row + k * FS_LANES, after[k]);
    }
    FS_UNROLLED for (int i = 0; i < inputs; i++) {
        FS_UNROLLED for (int k = 0; k < width; k++) {
            float *row = block->inputs[first + i] + at + k * FS_LANES;
            fs_store(row, fs_load(row) + change[i][k]);
        }
    }
}

FS_INLINE void step_inputs(const fs_block *block, const fs_block *next, const float *steps, const int first,
                           const int inputs, size_t stride) {
    const int fits = (FS_REGISTERS - 1) / (2 * inputs + 2), width = fits < MAX_WIDTH ? fits : MAX_WIDTH;
    size_t at = 0;
    for (; at + width * FS_LANES <= stride; at += width * FS_LANES)
        step_strip(block, next, steps, first, inputs, at, width);
    for (; width > 1 && at < stride; at += FS_LANES) step_strip(block, next, steps, first, inputs, at, 1);
}

FS_INLINE void step(const fs_block *block, const fs_block *next, const int inputs, size_t stride, const float *steps) {
    for (int j = block->output_count; j < next->output_count; j++)
        for (size_t at = 0; at < stride; at += LINE_FLOATS) fs_prefetch(next->outputs[j] + at);
    const int half = 2 * inputs + 3 > FS_REGISTERS ? inputs / 2 : 0;
    if (half) step_inputs(block, next, steps, 0, half, stride);
    step_inputs(block, next, steps, half, inputs - half, stride);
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
