import json

import pytest

from runtime.language.schemas import Schema, schema_for


def test_an_error_names_the_field():
    schema = Schema({"properties": {"rows": {"items": {"properties": {"mail": {"format": "email"}}}}}})
    assert schema.error({"rows": [{"mail": "a@example.com"}]}) is None
    assert schema.error({"rows": [{}, {"mail": "nobody"}]}).startswith('rows[1].mail: "nobody" is not')


def test_an_error_about_a_huge_value_is_short_and_keeps_its_cause():
    error = Schema({"type": "number"}).error("a" * 100_000)
    assert len(error) < 500
    assert error.endswith('is not of type "number"')


def test_reducers_are_tolerated_and_equal_schemas_are_compiled_once():
    assert schema_for({"type": "array", "reducer": "append"}) is schema_for({"type": "array", "reducer": "append"})


def test_nested_defaults_are_filled_without_changing_or_sharing_anything():
    row = {"properties": {"tags": {"default": []}}}
    properties = {"rows": {"items": {"$ref": "#/$defs/row"}}, "top": {"default": {}, **row}, "absent": row}
    schema, given = Schema({"$defs": {"row": row}, "properties": properties}), {"rows": [{}, {"tags": None}]}
    filled = schema.with_defaults(given)
    assert filled == {"rows": [{"tags": []}, {"tags": None}], "top": {"tags": []}}
    filled["top"]["tags"].append(1)
    assert given == {"rows": [{}, {"tags": None}]}
    assert schema.with_defaults({}) == {"top": {"tags": []}}


def test_a_default_in_a_schema_that_refers_to_itself_ends():
    assert "next" in Schema({"properties": {"next": {"$ref": "#", "default": {}}}}).with_defaults({})


def test_a_reference_to_a_file_is_never_followed(tmp_path):
    other = tmp_path / "other.json"
    other.write_text(json.dumps({"type": "string"}))
    with pytest.raises(ValueError, match=r"other\.json"):
        Schema({"$ref": other.as_uri()})


def _doubling(levels):
    parts = {f"a{n}": {"allOf": [{"$ref": f"#/$defs/a{n + 1}"}] * 2} for n in range(levels)}
    return {"$defs": parts | {f"a{levels}": {}}, "$ref": "#/$defs/a0"}


@pytest.mark.parametrize(
    "schema",
    [
        "{}",
        None,
        {"type": "text"},
        {"pattern": "("},
        {"$ref": "#/no"},
        {"const": object()},
        {"title": "\ud800"},
        _doubling(30),
    ],
    ids=range(8),
)
def test_a_bad_schema_is_a_value_error(schema):
    with pytest.raises(ValueError, match=r"\w"):
        schema_for(schema)


def test_a_value_that_cannot_be_converted_is_an_error_like_any_other():
    assert "not JSON" in Schema({"minLength": 1}).error("\ud800")
    assert Schema({"type": "string"}).error(object())


def test_patterns_cannot_hang():
    assert Schema({"pattern": "^(a+)+$"}).error("a" * 100_000 + "!")
    looks_ahead = Schema({"pattern": "(?=.*x)a"})
    assert looks_ahead.error("ax") is None
    assert "does not match" in looks_ahead.error("ab")
    assert "at most 1000 characters" in looks_ahead.error("a" * 1_000_000)


def test_a_file_field_takes_only_a_reference_to_a_stored_file():
    schema = schema_for({"properties": {"paper": {"format": "file"}}})
    reference = {"fileId": "a" * 64, "name": "a.txt", "mediaType": "text/plain", "size": 1}
    assert schema.error({"paper": reference}) is None
    assert all(schema.error({"paper": other}) for other in ({}, "a.txt", reference | {"fileId": "../a"}))
