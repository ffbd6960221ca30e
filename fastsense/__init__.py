"""Word and sense vectors, and word sense disambiguation, on the CPU."""
