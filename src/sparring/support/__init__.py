"""The plumbing under every other package: errors, files, workers, the index and compiling."""
