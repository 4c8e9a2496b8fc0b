apiVersion: 1
kind: provider
type: azure-openai
entrypoint: providers.models.builtin.azure:driver
