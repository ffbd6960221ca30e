"""What every part uses, and what knows nothing of words or senses."""
