"""Lesson 2. Start with README.md."""
