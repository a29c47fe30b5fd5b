"""What the reader knows of single ops, a module for each dialect. Each is imported when needed.

xDSL lacks many custom forms, and reads others into attributes or bodies that differ from MLIR's.
"""
