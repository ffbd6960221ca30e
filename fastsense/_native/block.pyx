from libc.string cimport memset


cdef extern from "embedding/block.h" nogil:
    """
    #define fs_block_update(isa, ...) FS_CHOOSE(isa, fs_block_update)(__VA_ARGS__)
    #define fs_multiply_add(isa, rounds) FS_CHOOSE(isa, fs_multiply_add)(rounds)
    """
    enum:
        FS_BLOCK_INPUTS
        FS_BLOCK_OUTPUTS

    ctypedef struct fs_block:
        float weights[FS_BLOCK_OUTPUTS][FS_BLOCK_INPUTS]
        float *inputs[FS_BLOCK_INPUTS]
        float *outputs[FS_BLOCK_OUTPUTS]
        int input_count, output_count

    void fs_block_update(int isa, const fs_block *block, const fs_block *next, int stride, float alpha, double *loss)
    double fs_multiply_add(int isa, int rounds)


def update(int isa, float[:, ::1] inputs, float[:, ::1] outputs, const float[:, ::1] weights, float alpha):
    cdef fs_block block
    cdef double loss = 0
    cdef int i, j, stride = inputs.shape[1]
    if not (
        0 < inputs.shape[0] == weights.shape[1] <= FS_BLOCK_INPUTS
        and 0 < outputs.shape[0] == weights.shape[0] <= FS_BLOCK_OUTPUTS
        and outputs.shape[1] == stride
        and stride % 16 == 0
    ):
        raise ValueError("these arrays do not make a block")
    memset(&block, 0, sizeof(block))
    block.input_count, block.output_count = inputs.shape[0], outputs.shape[0]
    for i in range(FS_BLOCK_INPUTS):
        block.inputs[i] = &inputs[i % block.input_count, 0]
    for j in range(block.output_count):
        block.outputs[j] = &outputs[j, 0]
        for i in range(block.input_count):
            block.weights[j][i] = weights[j, i]
    fs_block_update(isa, &block, &block, stride, alpha, &loss)
    return loss


def multiply_add(int isa, int rounds):
    cdef double count
    with nogil:
        count = fs_multiply_add(isa, rounds)
    return count
