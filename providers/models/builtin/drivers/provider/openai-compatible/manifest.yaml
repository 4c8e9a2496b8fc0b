apiVersion: 1
kind: provider
type: openai-compatible
entrypoint: providers.models.builtin.compatible:driver
