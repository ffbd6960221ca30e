"""One reader for each form of input. Each turns a stream of UTF-8 into blocks or records."""
