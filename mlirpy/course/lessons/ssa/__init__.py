"""Lesson 6. Start with README.md."""
