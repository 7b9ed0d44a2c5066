"""Which files a call is about, and who is in them."""
