"""Senses of a user's own terms. It needs no grammar, no order of senses and no labelled text."""
