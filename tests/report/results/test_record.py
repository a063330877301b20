"""version-1.json is a real report, with only its two paths shortened. It must open in every release."""

import json
import re
from pathlib import Path

import jsonschema
import msgspec
import pytest

from sixgate.cli.report import report as command
from sixgate.report.results.saved import read_results
from sixgate.report.results.schema import report_schema
from tests.report.results import samples

VERSION_1 = Path(__file__).with_name("version-1.json")
DOCS = Path(__file__).parents[3] / "docs"
SCHEMA = json.loads((DOCS / "report.schema.json").read_bytes())


def test_the_published_schema_is_current():
    hint = "Run `python -m sixgate.report.results.schema > docs/report.schema.json`."
    assert json.loads(report_schema()) == SCHEMA, hint


def test_the_schema_accepts_reports_and_refuses_a_wrong_one():
    real = json.loads(VERSION_1.read_bytes())
    jsonschema.validate(real, SCHEMA)
    for report in samples.one_of_each():
        jsonschema.Draft202012Validator(SCHEMA).validate(json.loads(msgspec.json.encode(report)))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(real | {"verdict": "maybe"}, SCHEMA)


def test_the_manual_names_every_field():
    named = set(re.findall(r"`(\w+)`", (DOCS / "report.md").read_text(encoding="utf-8")))
    assert {field for record in SCHEMA["$defs"].values() for field in record["properties"]} <= named


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


def test_a_version_1_report_opens_whole():
    (report,) = read_results(VERSION_1, pytest.fail)
    assert holds(json.loads(msgspec.json.encode(report)), json.loads(VERSION_1.read_bytes()))


@pytest.mark.parametrize("format", ["text", "markdown", "junit", "html", "json"])
def test_a_version_1_report_renders(format, capsys):
    assert command(VERSION_1, format=format) == 0
    assert "T5_ERROR" in capsys.readouterr().out


def test_the_call_that_a_reason_quotes_is_not_listed_again(capsys):
    command(VERSION_1)
    assert capsys.readouterr().out.count("fx_second({}) failed") == 1
