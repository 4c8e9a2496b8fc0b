"""How an `agent-request` talks with its model."""
