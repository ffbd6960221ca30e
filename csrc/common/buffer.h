/* A growing array of bytes. Running out of memory sets a flag, which the owner checks once at the end. */
#ifndef FS_COMMON_BUFFER_H
#define FS_COMMON_BUFFER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} fs_buffer;

/* Makes room for `extra` more bytes. */
static inline bool fs_reserve(fs_buffer *buffer, size_t extra) {
    if (__builtin_expect(buffer->size + extra < buffer->capacity, 1)) return true;
    size_t capacity = buffer->size * 2 + extra + 256;
    uint8_t *data = buffer->failed ? NULL : realloc(buffer->data, capacity);
    if (data) buffer->data = data, buffer->capacity = capacity;
    else buffer->failed = true;
    return data != NULL;
}

static inline void fs_append(fs_buffer *buffer, const void *bytes, size_t size) {
    if (!fs_reserve(buffer, size)) return;
    memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
}

static inline void fs_append32(fs_buffer *buffer, uint32_t value) { fs_append(buffer, &value, sizeof value); }

static inline void fs_append64(fs_buffer *buffer, int64_t value) { fs_append(buffer, &value, sizeof value); }

static inline void fs_append_range(fs_buffer *buffer, int64_t start, int64_t end) {
    fs_append(buffer, (int64_t[]){start, end}, 2 * sizeof start);
}

#endif
