"""The facts that all layers share: rings, schemes, constants, link messages, commands and registers."""
