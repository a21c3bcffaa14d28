"""Lesson 5. Start with README.md."""
