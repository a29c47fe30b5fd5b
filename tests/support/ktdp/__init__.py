"""Programs, an interpreter and planted bugs for the tests of KTDP."""
