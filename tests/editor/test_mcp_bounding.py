import pytest

from editor.mcp.bounding import MOST_CHARACTERS, as_text, bounded

LARGE = {
    "text": "x" * 500_000,
    "escapes": "\0" * 100_000 + "x" * 100_000,
    "numbers": list(range(100_000)),
    "keys": {f"key-{number}": None for number in range(50_000)},
    "one key": {"k" * 200_000: 1},
    "nested": [[{"rows": [{"note": "x" * 300}] * 1000}]] * 3,
}


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_result_is_cut_visibly_and_keeps_its_small_fields(kind):
    result = bounded({"value": LARGE[kind], "revision": 7})

    assert len(as_text(result)) <= MOST_CHARACTERS
    assert (result["revision"], "cut" in result, "…" in as_text(result["value"])) == (7, True, True)


def test_a_result_that_fits_is_left_alone():
    result = {"value": "x" * (MOST_CHARACTERS - 20)}

    assert bounded(result) == result
