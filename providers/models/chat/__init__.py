"""Chat Completions as compatible servers really speak it, as a pydantic-ai model.

OpenAI's SDK takes a stream at its word, so repairs would have to parse every chunk ahead of it anyway.
"""
