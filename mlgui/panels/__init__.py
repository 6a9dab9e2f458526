"""The docks and the transport."""
