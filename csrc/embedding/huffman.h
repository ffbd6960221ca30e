/* Huffman trees for hierarchical softmax. Inner nodes are numbered from the root, heaviest first.
 * A step is `2 * node + branch`: an inner node, and which of its two children comes next. */
#ifndef FS_EMBEDDING_HUFFMAN_H
#define FS_EMBEDDING_HUFFMAN_H

#include <stdint.h>

/* `weights` holds the leaves' positive weights in descending order, and room for leaves - 1 inner nodes.
 * `step_into` receives, in the same layout, the step that leads to each, or -1 for the root.
 * `starts` receives leaves + 1 offsets of the leaves' paths. */
void fs_huffman_build(double *weights, int32_t leaves, int32_t *step_into, int64_t *starts);

/* Writes each leaf's path, root first, to steps[starts[leaf] .. starts[leaf + 1]]. */
void fs_huffman_paths(const int32_t *step_into, int32_t leaves, const int64_t *starts, int32_t *steps);

#endif
