"""Tiny plugins, written for one test each."""

import json


def tool(name="fx_tool", body="return 'ok'", parameters=None, on="ctx"):
    """JavaScript that registers one tool."""
    schema = json.dumps(parameters or {"type": "object", "properties": {}})
    return f"""{on}.tools.register({{
    name: {json.dumps(name)}, description: 'A test tool.', parameters: {schema},
    output: {{ schema: {{ type: 'string' }}, render: (_args, text) => [{{ type: 'text', text }}] }},
    async execute(args, exec) {{ {body} }},
  }});
"""


def module(*statements, imports=""):
    """A plugin whose `apply` runs these statements."""
    body = "\n  ".join(statements)
    return (
        f"{imports}\nexport const inject = ['tools']\nexport function apply(ctx, config) {{\n  {body}\n}}\n"
    )


def write_plugin(folder, name="fx-plugin", code=None, manifest=None, patch=None, files=None):
    """`code` is index.js, or statements for `apply`. A file that is None is left out."""
    fields = {
        "name": name,
        "version": "1.0.0",
        "type": "module",
        "main": "index.js",
        "dsh": {"bundle": {"patch": "./cordis.patch.yml"}},
        **(manifest or {}),
    }
    code = code or ""
    contents = {
        "package.json": json.dumps(fields, indent=2),
        "cordis.patch.yml": f"- insert:\n    - id: '{name}'\n      name: '{name}'\n"
        if patch is None
        else patch,
        "index.js": code if "export" in code else module(code),
        **(files or {}),
    }
    for file, text in contents.items():
        if text is not None:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(text.encode())
    return folder
