"""Word and sense vectors, and how they are learned."""
