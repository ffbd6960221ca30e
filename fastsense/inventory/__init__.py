"""Senses, glosses and relations as immutable arrays."""
