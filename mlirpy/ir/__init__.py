"""The IR: nodes, types, attributes, affine maps, and what ops are declared with."""
