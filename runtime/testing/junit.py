"""Verdicts as JUnit XML, which CI services read."""

import re
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from runtime.testing.files import Verdict

NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write_junit(verdicts: list[Verdict], path: Path) -> None:
    root = Element("testsuites", _counts(verdicts))
    for file, group in groupby(verdicts, key=lambda verdict: _text(str(verdict.file))):
        of_file = list(group)
        suite = SubElement(root, "testsuite", _counts(of_file), name=file)
        for verdict in of_file:
            case = SubElement(
                suite, "testcase", classname=file, name=_text(verdict.name), time=f"{verdict.seconds:.3f}"
            )
            if verdict.failures:
                failure = SubElement(case, "failure", message=_text(verdict.failures[0]))
                failure.text = _text("\n".join(verdict.failures))
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _counts(verdicts: list[Verdict]) -> dict[str, str]:
    return {"tests": str(len(verdicts)), "failures": str(sum(bool(verdict.failures) for verdict in verdicts))}


def _text(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)
