"""Training a base. This is the only part of learning that uses floating point."""
