"""Lesson 7. Start with README.md."""
