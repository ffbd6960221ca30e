/* Joins the cells of each row of a table whose columns pick from lists of strings. */
#ifndef FS_TAGGING_COLUMNS_H
#define FS_TAGGING_COLUMNS_H

#include "common/strings_table.h"

typedef struct {
    fs_strings strings;
    const int32_t *positions; /* per row, or -1 for nothing */
    size_t step;              /* 0 if one position stands for all rows, else 1 */
} fs_column;

/* The bytes that the rows need, or -1 if a position lies outside its list. */
int64_t fs_measure_columns(const fs_column *columns, size_t count, size_t rows);

/* Fills the `size` bytes that were measured, and the rows + 1 `starts`. */
void fs_join_columns(const fs_column *columns, size_t count, size_t rows, uint8_t *bytes, size_t size, uint32_t *starts);

#endif
