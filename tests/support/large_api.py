"""An OpenAPI document as large and as tangled as a payment provider's."""


def large_api(nouns=200, fields=60):
    """Four operations for each noun. Every schema leads to every other, by way of its three references."""
    schemas = {f"Noun{n}": _schema(n, nouns, fields) for n in range(nouns)}
    paths = {path: item for n in range(nouns) for path, item in _paths(n).items()}
    return {
        "openapi": "3.0.3",
        "info": {"title": "Large", "version": "1"},
        "paths": paths,
        "components": {"schemas": schemas},
    }


def _reference(n):
    return {"$ref": f"#/components/schemas/Noun{n}"}


def _schema(n, nouns, fields):
    about = "What this field holds, at the length that such documents go to. " * 4
    plain = {f"field{f}": {"type": "string", "nullable": True, "description": about} for f in range(fields)}
    linked = {f"link{step}": _reference((n + step) % nouns) for step in (1, 7, 31)}
    return {"type": "object", "properties": plain | linked}


def _paths(n):
    content = {"content": {"application/json": {"schema": _reference(n)}}}

    def operation(verb, **more):
        responses = {"200": {"description": "Done", **content}}
        return {"operationId": f"{verb}Noun{n}", "summary": f"{verb} a noun {n}", "responses": responses, **more}

    key = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
    return {
        f"/nouns{n}": {"post": operation("create", requestBody=content)},
        f"/nouns{n}/{{id}}": {
            "parameters": [key],
            "get": operation("get"),
            "put": operation("replace", requestBody=content),
            "delete": operation("delete"),
        },
    }
