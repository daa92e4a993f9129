"""Read a folder of the user's own images and judgements."""
