apiVersion: 1
kind: provider
type: workers-ai
entrypoint: driver:driver
