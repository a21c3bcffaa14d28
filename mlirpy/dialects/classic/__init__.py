"""The `classic` dialect."""
