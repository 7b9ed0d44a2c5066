"""The public calls. Import them from `sparring` itself."""
