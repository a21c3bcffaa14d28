"""The `agg` dialect."""
