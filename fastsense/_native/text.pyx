cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

import numpy as np

from fastsense.errors import InputError


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    const char *PyUnicode_AsUTF8AndSize(object text, Py_ssize_t *size) except NULL

cdef extern from "common/buffer.h" nogil:
    ctypedef struct fs_buffer:
        uint8_t *data
        size_t size
        bint failed
    void fs_append(fs_buffer *buffer, const void *bytes, size_t size)
    void fs_append64(fs_buffer *buffer, int64_t value)
    void fs_append_range(fs_buffer *buffer, int64_t start, int64_t end)

cdef extern from "text/characters.h" nogil:
    size_t fs_utf8_length(const uint8_t *text, size_t size)
    size_t fs_count_characters(const uint8_t *text, size_t size)
    void fs_replace_surrogates(uint8_t *text, size_t size)

cdef extern from "text/boundaries.h" nogil:
    size_t fs_count_lines(const uint8_t *text, size_t size)
    size_t fs_first_end(const uint8_t *text, size_t size, bint paragraphs)
    size_t fs_last_break(const uint8_t *text, size_t size, bint paragraphs)
    void fs_split_lines(const uint8_t *text, size_t size, bint paragraphs, fs_buffer *bounds, fs_buffer *lines)
    size_t fs_piece_end(const uint8_t *text, size_t size, bint sentence_a_line)

cdef extern from "text/records.h" nogil:
    ctypedef struct fs_records:
        fs_buffer texts, bounds, ids, id_starts, lines
    int64_t fs_read_json_lines(
        const uint8_t *text, size_t size, const uint8_t *field, size_t field_size, fs_records *records
    )
    ctypedef struct fs_table_layout:
        uint8_t separator
        int columns, text_column, id_column
    int fs_read_table(
        const uint8_t *text, size_t size, bint complete, size_t enough, fs_table_layout table, fs_records *records,
        size_t *used,
    )

cdef extern from "text/tokenizer.h" nogil:
    ctypedef struct fs_interner:
        fs_buffer bytes, starts
    ctypedef struct fs_tokenizer:
        const uint8_t *text
        size_t size
        bint verbatim, spanned
        fs_interner forms
        fs_buffer ids, sentence_starts, document_starts, byte_spans, doubtful
    void fs_count_ids(const int32_t *ids, size_t size, int64_t *counts)
    void fs_renumber(int32_t *ids, size_t size, const int32_t *new_ids)
    void fs_tokenize(fs_tokenizer *tokenizer, const int64_t *bounds, size_t documents)
    void fs_intern_tokens(fs_tokenizer *tokenizer, const int64_t *byte_spans, size_t tokens)
    void fs_character_spans(
        const uint8_t *text, const int64_t *bounds, size_t documents, const int64_t *byte_spans, size_t tokens,
        int64_t offset, int64_t *spans,
    )

cdef object BYTE = np.dtype(np.uint8), ID = np.dtype(np.int32), START = np.dtype(np.uint32)
cdef object OFFSET = np.dtype(np.int64), RANGE = np.dtype((np.int64, 2))
cdef object frombuffer = np.frombuffer


@cython.final
cdef class Memory:
    """Owns a buffer that C fills, and lends it to NumPy without a copy."""

    cdef fs_buffer buffer

    def __getbuffer__(self, Py_buffer *view, int flags):
        PyBuffer_FillInfo(view, self, self.buffer.data, self.buffer.size, False, flags)

    def __dealloc__(self):
        free(self.buffer.data)

    cdef array(self, dtype):
        if self.buffer.failed:
            raise MemoryError
        return frombuffer(self, dtype) if self.buffer.size else np.empty(0, dtype)

    cdef int append_text(self, text) except -1:
        cdef Py_ssize_t size
        cdef const char *utf8
        if not isinstance(text, str):
            raise InputError(f"A token must be a string, not {type(text).__name__}.")
        if PyUnicode_IS_ASCII(text):
            utf8 = PyUnicode_AsUTF8AndSize(text, &size)
            fs_append(&self.buffer, utf8, size)
            return 0
        cdef bytes encoded = str.encode(text, "utf-8", "surrogatepass")
        size = len(encoded)
        fs_append(&self.buffer, <const char *>encoded, size)
        if not self.buffer.failed:
            fs_replace_surrogates(self.buffer.data + self.buffer.size - size, size)
        return 0


cdef Memory own(fs_buffer buffer):
    cdef Memory memory = Memory.__new__(Memory)
    memory.buffer = buffer
    return memory


cdef list arrays(tuple memories, tuple dtypes):
    return [(<Memory>memory).array(dtype) for memory, dtype in zip(memories, dtypes)]


def pack_texts(texts, size_t budget):
    cdef Memory utf8 = Memory(), bounds = Memory()
    cdef size_t start
    for text in texts:
        if not isinstance(text, str) or <size_t>len(text) > budget // 4:
            return utf8.array(BYTE), bounds.array(RANGE), [text]
        start = utf8.buffer.size
        utf8.append_text(text)
        fs_append_range(&bounds.buffer, start, utf8.buffer.size)
        fs_append(&utf8.buffer, b"\n", 1)
        if utf8.buffer.size + bounds.buffer.size >= budget:
            break
    return utf8.array(BYTE), bounds.array(RANGE), []


def pack_token_lists(lists, size_t budget):
    cdef Memory utf8 = Memory(), bounds = Memory(), spans = Memory(), starts = Memory()
    cdef size_t start, first, count = 0
    left = []
    fs_append64(&starts.buffer, 0)
    for tokens in lists:
        if not isinstance(tokens, (list, tuple)) or <size_t>len(tokens) > budget // 4:
            left.append(tokens)
            break
        first = utf8.buffer.size
        for token in tokens:
            start = utf8.buffer.size
            utf8.append_text(token)
            fs_append_range(&spans.buffer, start, utf8.buffer.size)
            fs_append(&utf8.buffer, b" ", 1)
            count += 1
        if not tokens:
            fs_append(&utf8.buffer, b" ", 1)
        fs_append_range(&bounds.buffer, first, utf8.buffer.size - 1)
        fs_append64(&starts.buffer, count)
        if utf8.buffer.size + bounds.buffer.size >= budget:
            break
    return utf8.array(BYTE), bounds.array(RANGE), spans.array(RANGE), starts.array(OFFSET), left


cdef fs_tokenizer new_tokenizer(const uint8_t[::1] text, bint verbatim, bint spanned) noexcept:
    cdef fs_tokenizer tokenizer
    memset(&tokenizer, 0, sizeof(tokenizer))
    tokenizer.text, tokenizer.size = &text[0], text.shape[0]
    tokenizer.verbatim, tokenizer.spanned = verbatim, spanned
    return tokenizer


cdef tuple owned_forms(fs_tokenizer *done):
    return own(done.forms.bytes), own(done.forms.starts), own(done.ids), own(done.doubtful)


def tokenize(const uint8_t[::1] text, const int64_t[:, ::1] bounds, bint verbatim, bint spanned):
    cdef fs_tokenizer done = new_tokenizer(text, verbatim, spanned)
    with nogil:
        fs_tokenize(&done, &bounds[0, 0], bounds.shape[0])
    memories = owned_forms(&done) + (own(done.sentence_starts), own(done.document_starts), own(done.byte_spans))
    return arrays(memories, (BYTE, START, ID, ID, OFFSET, OFFSET, RANGE))


def intern_tokens(const uint8_t[::1] text, const int64_t[:, ::1] byte_spans, bint verbatim):
    cdef fs_tokenizer done = new_tokenizer(text, verbatim, False)
    with nogil:
        fs_intern_tokens(&done, &byte_spans[0, 0], byte_spans.shape[0])
    return arrays(owned_forms(&done), (BYTE, START, ID, ID))


def character_spans(
    const uint8_t[::1] text, const int64_t[:, ::1] bounds, const int64_t[:, ::1] byte_spans, int64_t offset
):
    result = np.empty(byte_spans.shape[0], RANGE)
    cdef int64_t[:, ::1] spans = result
    with nogil:
        fs_character_spans(
            &text[0], &bounds[0, 0], bounds.shape[0], &byte_spans[0, 0], spans.shape[0], offset, &spans[0, 0]
        )
    return result


def count_ids(const int32_t[::1] ids, size_t form_count):
    result = np.zeros(form_count, np.int64)
    cdef int64_t[::1] counts = result
    with nogil:
        fs_count_ids(&ids[0], ids.shape[0], &counts[0])
    return result


def renumber(int32_t[::1] ids, const int32_t[::1] new_ids):
    with nogil:
        fs_renumber(&ids[0], ids.shape[0], &new_ids[0])


def utf8_length(const uint8_t[::1] text):
    cdef size_t length
    with nogil:
        length = fs_utf8_length(&text[0], text.shape[0])
    return length


def count_characters(const uint8_t[::1] text):
    return fs_count_characters(&text[0], text.shape[0])


def count_lines(const uint8_t[::1] text):
    return fs_count_lines(&text[0], text.shape[0])


def first_end(const uint8_t[::1] text, bint paragraphs):
    return fs_first_end(&text[0], text.shape[0], paragraphs)


def last_break(const uint8_t[::1] text, bint paragraphs):
    return fs_last_break(&text[0], text.shape[0], paragraphs)


def piece_end(const uint8_t[::1] text, size_t size, bint sentence_a_line):
    return fs_piece_end(&text[0], size, sentence_a_line)


def split_lines(const uint8_t[::1] text, bint paragraphs):
    cdef Memory bounds = Memory(), lines = Memory()
    with nogil:
        fs_split_lines(&text[0], text.shape[0], paragraphs, &bounds.buffer, &lines.buffer)
    return bounds.array(RANGE), lines.array(OFFSET)


cdef list record_arrays(fs_records *read):
    memories = own(read.texts), own(read.bounds), own(read.ids), own(read.id_starts), own(read.lines)
    return arrays(memories, (BYTE, RANGE, BYTE, START, OFFSET))


def read_json_lines(const uint8_t[::1] text, const uint8_t[::1] field):
    cdef fs_records read
    cdef int64_t faulty
    memset(&read, 0, sizeof(read))
    with nogil:
        faulty = fs_read_json_lines(&text[0], text.shape[0], &field[0], field.shape[0], &read)
    return faulty, record_arrays(&read)


def read_table(const uint8_t[::1] text, bint complete, size_t enough, separator, columns, text_column, id_column):
    cdef fs_table_layout table = fs_table_layout(separator, columns, text_column, id_column)
    cdef fs_records read
    cdef size_t used
    cdef int status
    memset(&read, 0, sizeof(read))
    with nogil:
        status = fs_read_table(&text[0], text.shape[0], complete, enough, table, &read, &used)
    return status, used, record_arrays(&read)
