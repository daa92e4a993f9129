"""Plan jobs, run them in isolation, and store what they predict."""
