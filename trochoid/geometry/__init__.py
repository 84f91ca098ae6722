"""Exact curves, the shape tree, and what lowers them to polygons and meshes."""
