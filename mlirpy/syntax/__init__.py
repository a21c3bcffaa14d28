"""Text in and out, and classic to modern."""
