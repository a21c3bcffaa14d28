"""Lesson 1. Start with README.md."""
