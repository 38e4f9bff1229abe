"""The convex pieces that stand for a concave mesh on a free body."""
