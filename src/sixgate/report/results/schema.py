"""The report's JSON Schema. `python -m sixgate.report.results.schema` prints it."""

import json

import msgspec

from sixgate.gates.record import Report


def report_schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(Report), indent=2)


if __name__ == "__main__":
    print(report_schema())
