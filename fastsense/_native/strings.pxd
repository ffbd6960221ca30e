from libc.stdint cimport int32_t, uint8_t, uint32_t


cdef extern from "common/strings_table.h" nogil:
    ctypedef struct fs_strings:
        const uint8_t *bytes
        const uint32_t *starts
        int32_t count
        const int32_t *slots
        uint32_t slot_mask


# Both views point into the arrays of a `fastsense.common.strings.Strings`, which the caller keeps alive.
cdef fs_strings listed(object strings) except *
cdef fs_strings indexed(object strings) except *
