"""The drivers that come with Flowyard. Their manifests are under drivers/provider/, as an operator's are."""
