import pytest

from tests.support.fuzzing import fuzz_document, fuzz_expression


@pytest.mark.parametrize("fuzz", [fuzz_document, fuzz_expression])
def test_damage_gets_a_problem_report_and_never_a_traceback(fuzz):
    for seed in range(600):
        try:
            fuzz(seed)
        except Exception as error:
            error.add_note(f"The seed was {seed}.")
            raise
