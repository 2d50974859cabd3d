"""The link to a command server: frames, the client, and the ports."""
