"""The boundary to csrc/: arrays in, one C call, no policy."""
