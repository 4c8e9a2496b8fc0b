apiVersion: 1
kind: provider
type: openai
entrypoint: providers.models.builtin.openai:driver
