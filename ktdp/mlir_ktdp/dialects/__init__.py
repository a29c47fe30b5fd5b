"""The xDSL dialects that read, check and print KTDP programs."""
