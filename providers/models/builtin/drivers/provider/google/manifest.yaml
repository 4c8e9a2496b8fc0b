apiVersion: 1
kind: provider
type: google
entrypoint: providers.models.builtin.google:driver
