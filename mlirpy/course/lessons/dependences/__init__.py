"""Lesson 8. Start with README.md."""
