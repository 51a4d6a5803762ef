"""Playing a performance in time: the transport, and all between it and an output."""
