"""Show results: in the terminal, as a page, and as files for papers and programs."""
