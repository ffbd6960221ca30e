"""From texts to tagged spans, and the forms in which users get them."""
