"""The `math` dialect."""
