"""Windows from Linux: tests under Wine, and the download. Run them from the project's root."""
