"""The bundled language data, and the command that rebuilds it."""
