"""Lesson 4. Start with README.md."""
