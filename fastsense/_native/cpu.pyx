cdef extern from "common/isa.h":
    int fs_isa_supported(int isa)


def supports(int isa):
    return bool(fs_isa_supported(isa))
