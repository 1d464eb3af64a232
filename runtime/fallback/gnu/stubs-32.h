/* Stands in for the one glibc header that a 64-bit system lacks for ILP32. */
