"""Lesson 10. Start with README.md."""
