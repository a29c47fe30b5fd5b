"""The reference lowering of indirect access tiles, as xDSL passes."""
