"""Run a lark grammar fast: lark builds the LALR tables, which are cached, and a short loop runs them."""
