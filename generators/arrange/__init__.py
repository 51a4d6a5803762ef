"""The band: drums, bass and chord instruments, playing a style over a passage."""
