"""What KTDP's ops mean. Importing `ops` registers them with the validator."""
