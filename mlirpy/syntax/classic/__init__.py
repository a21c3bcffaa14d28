"""The classic syntax: telling it from the modern one, reading, printing and converting."""
