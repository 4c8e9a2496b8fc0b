import asyncio
import uuid
from textwrap import indent

import pytest

from runtime.errors import StepError
from runtime.sandbox import run_code


async def run(body, given=None, seconds=30):
    return await run_code("def main(input):\n" + indent(body, "    "), given, seconds)


async def failure(body, seconds=30):
    with pytest.raises(StepError) as raised:
        await run(body, seconds=seconds)
    return raised.value


async def test_main_gets_the_input_and_cannot_change_the_callers():
    given = {"rows": [1, "é", None, 2**70, 1.0]}
    assert await run("input['rows'].append(True)\nreturn input", given) == {"rows": [1, "é", None, 2**70, 1.0, True]}
    assert len(given["rows"]) == 5


async def test_common_python_values_become_json():
    body = (
        "import datetime, decimal\nreturn [datetime.date(2027, 1, 4), decimal.Decimal('1.5'), (1,), {2}, {3: range(2)}]"
    )
    assert await run(body) == ["2027-01-04", 1.5, [1], [2], {"3": [0, 1]}]


async def test_time_zones_and_uuids_come_from_the_host():
    body = "import uuid\nreturn [in_zone('2027-07-01T10:00Z', 'Europe/Paris'), str(uuid.uuid4())]"
    moment, made = await run(body)
    assert moment == "2027-07-01T12:00:00+02:00"
    assert uuid.UUID(made).version == 4


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("x = 1\nreturn x // 0", "Line 3: ZeroDivisionError"),
        ("return = 1", "Line 2: SyntaxError"),
        ("raise TimeoutError('mine')", "mine"),
        ("return main", "not JSON"),
        ("return float('nan')", "number"),
        ("import zoneinfo", "in_zone"),
        ("return in_zone('2027-01-04', 'Mars')", "no time zone"),
        ("return 'a' * 10**10", "256 MB"),
        ("return 'a' * 17_000_000", "16 MB"),
        ("return main(input)", "RecursionError"),
        ("a = []\nfor _ in range(150):\n    a = [a]\nreturn a", "nested"),
    ],
)
async def test_a_mistake_fails_with_its_cause(body, words):
    error = await failure(body)
    assert error.code == "code"
    assert words in error.message


async def test_code_without_main_is_told_so():
    with pytest.raises(StepError, match=r"def main\(input\)"):
        await run_code("x = 1", None, 30)


async def test_files_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    (tmp_path / "note").write_text("private")
    monkeypatch.setenv("SANDBOX_TEST", "private")
    assert "PermissionError" in (await failure(f"return open({str(tmp_path / 'note')!r}).read()")).message
    assert "private" not in (await failure("import os\nreturn os.environ['SANDBOX_TEST']")).message


@pytest.mark.parametrize("body", ["while True:\n    pass", "import time\ntime.sleep(5)", "return 10**10**8"])
async def test_slow_code_times_out_and_the_next_call_works(body):
    assert (await failure(body, seconds=0.1)).code == "timeout"
    assert await run("return 1") == 1


async def test_endless_code_blocks_neither_the_loop_nor_other_code_and_can_be_cancelled():
    endless = asyncio.create_task(run("while True:\n    pass", seconds=600))
    assert await run("return 1") == 1
    assert not endless.done()
    endless.cancel()
    await asyncio.wait([endless])
    assert endless.cancelled()


async def test_calls_share_nothing_and_print_nothing(capfd):
    source = "seen = []\ndef main(input):\n    print('noise')\n    seen.append(input)\n    return seen"
    assert await asyncio.gather(*(run_code(source, n, 30) for n in range(200))) == [[n] for n in range(200)]
    assert "noise" not in capfd.readouterr().out


def test_it_works_from_one_event_loop_after_another():
    assert [asyncio.run(run("return input", n)) for n in range(3)] == [0, 1, 2]
