"""Lesson 9. Start with README.md."""
