apiVersion: 1
kind: provider
type: anthropic
entrypoint: providers.models.builtin.anthropic:driver
