"""The parts of the embedded compiler that work on xDSL's IR. Importing any of them is slow."""
