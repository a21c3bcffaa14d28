"""Lesson 3. Start with README.md."""
