"""KTDP, the tile dialects of torch-spyre, as a plug-in of mlir-validator."""
