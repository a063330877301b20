"""The smallest plausible arguments that a tool's schema accepts. The same on every run."""

import json
import math
import random
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from jsonschema import Draft7Validator, Draft202012Validator
from jsonschema.exceptions import SchemaError
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable
from rstr.xeger import Xeger

from sixgate.gates.samples import BY_FORMAT, plausible_text

MAX_DEPTH = 16
MAX_LENGTH = 10_000
"""Of one string or list."""
MAX_STEPS = 50_000
_TRIES = 24
_IMPLIED_TYPE = {
    "properties": "object",
    "required": "object",
    "items": "array",
    "minimum": "number",
    "maximum": "number",
}
_MALFORMED = (
    TypeError,
    ValueError,
    AttributeError,
    LookupError,
    ArithmeticError,
    RecursionError,
    re.error,
    Unresolvable,
)

Schema = dict[str, Any]


class _TooHardError(Exception):
    pass


def validator_for(schema: object) -> Validator | None:
    """None for what is no JSON Schema. The empty registry keeps a remote `$ref` from being fetched."""
    for kind in Draft202012Validator, Draft7Validator:
        with suppress(SchemaError, RecursionError):
            kind.check_schema(schema, format_checker=None)  # type: ignore[arg-type]
            return kind(schema, registry=Registry())  # type: ignore[arg-type]
    return None


def arguments_for(schema: object) -> dict[str, Any] | None:
    """None where we find no arguments that the schema accepts."""
    if not isinstance(schema, dict):
        return {}
    with suppress(_TooHardError, *_MALFORMED):
        values = _Search(schema).values({**schema, "type": "object"}, "", 0)
        return next((value for value in values if isinstance(value, dict)), None)
    return None


class _Search:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._validator = validator_for(root)
        self._steps = 0

    def values(self, schema: object, name: str, depth: int) -> Iterator[Any]:
        """Values that the schema accepts, the most plausible first."""
        if schema is False or depth > MAX_DEPTH:
            return
        rules = schema if isinstance(schema, dict) else {}
        check = self._validator and self._validator.evolve(schema=rules)
        for value in self._candidates(rules, name, depth):
            self._steps += 1 + (len(value) if isinstance(value, list) else 0)
            if self._steps > MAX_STEPS:
                raise _TooHardError
            if not check or check.is_valid(value):
                yield value

    def _candidates(self, schema: Schema, name: str, depth: int) -> Iterator[Any]:
        for key in "$ref", "allOf", "oneOf", "anyOf", "if":
            if key in schema:
                rest = {k: v for k, v in schema.items() if k != key}
                for parts in self._branches(key, schema):
                    yield from islice(self.values(_merged([rest, *parts]), name, depth + 1), _TRIES)
                return
        if "const" in schema:
            yield schema["const"]
            return
        if schema.get("default") not in (None, "") and depth:
            yield schema["default"]
        if "enum" in schema:
            yield from sorted(schema["enum"], key=lambda choice: choice is None)
            return
        if (
            depth
            and isinstance(schema.get("examples"), list)
            and not plausible_text(name, "").startswith("/")
        ):
            yield from schema["examples"][:1]
        kinds = schema.get("type") or next(
            (kind for key, kind in _IMPLIED_TYPE.items() if key in schema), "string"
        )
        for kind in sorted(kinds, key="null".__eq__) if isinstance(kinds, list) else [kinds]:
            match kind:
                case "object":
                    yield from self._objects(schema, depth)
                case "array":
                    yield from self._arrays(schema, name, depth)
                case "number" | "integer":
                    yield from _numbers(schema)
                case "boolean":
                    yield from (False, True)
                case "null":
                    yield None
                case _:
                    yield from _strings(schema, name)

    def _branches(self, key: str, schema: Schema) -> list[list[Any]]:
        if key == "$ref":
            target: Any = self._root
            for step in schema[key].split("/")[1:]:
                target = target[
                    int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")
                ]
            return [[target]]
        if key == "if":
            return [[], [schema.get("then")], [schema.get("else")]]
        return [schema[key]] if key == "allOf" else [[branch] for branch in schema[key]]

    def _objects(self, schema: Schema, depth: int) -> Iterator[Schema]:
        properties, required = schema.get("properties") or {}, schema.get("required")
        names = list(required) if isinstance(required, list) else []
        # DSH's own shorthand, which authors also put into raw schemas.
        names += [
            key for key, rule in properties.items() if isinstance(rule, dict) and rule.get("required") is True
        ]
        names += [extra for key in names for extra in schema.get("dependentRequired", {}).get(key, [])]
        spare = [key for key in [*properties, *(f"key{n}" for n in range(_TRIES))] if key not in names]
        names = list(dict.fromkeys(names))
        names += spare[: max(0, int(schema.get("minProperties", 0)) - len(names))]
        rules = [properties.get(key, schema.get("additionalProperties", {})) for key in names]
        choices = [
            list(islice(self.values(rule, key, depth + 1), 2)) for key, rule in zip(names, rules, strict=True)
        ]
        for chosen in islice(product(*choices), _TRIES):
            yield dict(zip(names, chosen, strict=True))

    def _arrays(self, schema: Schema, name: str, depth: int) -> Iterator[list[Any]]:
        items = schema.get("items", {})
        first, rest = (items, {}) if isinstance(items, list) else (schema.get("prefixItems", []), items)
        head = [value for rule in first for value in islice(self.values(rule, name, depth + 1), 1)]
        # A required list that is empty is rarely what a tool expects.
        count = min(max(int(schema.get("minItems", 0)), 1), MAX_LENGTH) - len(head)
        rule = _merged([rest, schema.get("contains")]) if rest is not False else rest
        if "description" in schema and rule:
            rule = {"description": schema["description"], **rule}
        distinct = schema.get("uniqueItems") is True
        values = self.values(rule, name, depth + 1) if count > 0 else iter(())
        unique = {json.dumps(value): value for value in islice(values, count * 3 if distinct else 1)}
        pool = list(unique.values())
        yield head + (pool if distinct else pool * count)[: max(count, 0)]
        yield []


def _merged(parts: list[Any]) -> Schema:
    whole: Schema = {}
    for part in filter(lambda part: isinstance(part, dict), parts):
        required = [
            key
            for rules in (whole, part)
            if isinstance(rules.get("required"), list)
            for key in rules["required"]
        ]
        properties = dict(whole.get("properties", {}))
        for key, rule in part.get("properties", {}).items():
            properties[key] = _merged([properties[key], rule]) if key in properties else rule
        whole |= {
            **part,
            **({"required": required} if required else {}),
            **({"properties": properties} if properties else {}),
        }
    return whole


def _numbers(schema: Schema) -> Iterator[float]:
    bounds = [
        schema[key] for key in ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum") if key in schema
    ]
    step = schema.get("multipleOf", 1)
    for anchor in 1, *bounds:
        nearest = math.ceil(anchor / step)
        yield from (round((nearest + offset) * step, 10) for offset in (0, 1, -1, 2, -2, 3, -3, 4, -4))
    yield from ((low + high) / 2 for low in bounds for high in bounds)


def _strings(schema: Schema, name: str) -> Iterator[str]:
    shortest = min(int(schema.get("minLength", 0)), MAX_LENGTH)
    longest = int(schema.get("maxLength", MAX_LENGTH))
    text = BY_FORMAT.get(str(schema.get("format"))) or plausible_text(
        name, str(schema.get("description", ""))
    )
    yield text
    if text.startswith("/") and len(text) < shortest:
        # Extra slashes make a path longer without changing what it names.
        yield text.rjust(shortest, "/")
    yield text.ljust(shortest, "x")[:longest]
    if "pattern" in schema:
        made = {Xeger(random.Random(seed)).xeger(schema["pattern"]) for seed in range(200)}
        yield from sorted(filter(str.isprintable, made), key=lambda made: (not made, len(made), made))
    yield from (f"{number}{text}".ljust(shortest, "x")[:longest] for number in range(_TRIES))


if __name__ == "__main__":
    json.dump([arguments_for(schema) for schema in json.load(sys.stdin)], sys.stdout)
