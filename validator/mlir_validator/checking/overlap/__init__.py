"""What holds when buffers overlap, once it is known what holds while they are apart."""
