"""Many runs at once, and the figures made from them."""
