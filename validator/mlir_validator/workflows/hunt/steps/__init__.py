"""The transforms that suit each family of kernels."""
