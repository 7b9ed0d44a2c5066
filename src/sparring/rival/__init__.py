"""The adaptive opponent of Leo Lee, "Adaptive Behavior for Fighting Game Characters" (2005)."""
