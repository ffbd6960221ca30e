"""From files and strings to arrays of tokens, parts of speech and lemmas."""
