"""What well-known packages do."""

from sixgate.audit.api import (
    CONNECT,
    COPY,
    EVALUATE,
    FETCH,
    LISTEN,
    MOVE,
    READ,
    REQUEST,
    RUN,
    WRITE,
    Api,
    members,
)
from sixgate.audit.platform import file_system

_DATABASE = Api(("fs-read", "fs-write"), paths=(0,))
_SEARCH = Api(("fs-read",), paths=(0, 1))
_DOTENV = Api(("fs-read", "credential-access", "env-access"), paths=(0,), detail="Loads a .env file.")
_KEYCHAIN = Api(("credential-access",), detail="Uses the system's keychain.")
_STARTS = Api(("subprocess",))


def _packages(names: str, exported: str, api: Api, *, sync: bool = False) -> dict[str, Api]:
    return {path: api for name in names.split() for path in members(name, exported, api, sync=sync)}


def _http_client(name: str, makers: str) -> dict[str, Api]:
    return {
        **members(name, ". get head delete del options request stream paginate getUri", REQUEST),
        # The second argument of these is the body, whose URLs are not contacted.
        **members(name, "post put patch postForm putForm patchForm", Api(("network",), urls=(0, 2))),
        **members(name, makers, Api(("network",), urls=(0,), returns=name)),
    }


_FILES = {
    **file_system("fs-extra"),
    **members("fs-extra", "readJson readJSON pathExists", READ, sync=True),
    **members("fs-extra", "outputFile outputJson outputJSON writeJson writeJSON remove", WRITE, sync=True),
    **members(
        "fs-extra", "ensureDir ensureFile createFile mkdirs mkdirp emptyDir emptydir", WRITE, sync=True
    ),
    **members("fs-extra", "move ensureLink ensureSymlink", MOVE, sync=True),
    **members("fs-extra", "copy", COPY, sync=True),
    **_packages(
        "glob fast-glob globby tinyglobby", ". sync async stream glob globby Glob", _SEARCH, sync=True
    ),
    **_packages("glob", "globStream globIterate", _SEARCH, sync=True),
    **_packages("chokidar @parcel/watcher", "watch subscribe FSWatcher", READ),
    **_packages("readdirp find-up klaw load-json-file", ". readdirp findUp loadJsonFile", READ, sync=True),
    **_packages("rimraf mkdirp make-dir del trash", ". sync rimraf mkdirp makeDirectory", WRITE, sync=True),
    **_packages("del", "deleteAsync deleteSync", WRITE),
    **_packages("write-file-atomic write-json-file", ". sync writeJsonFile", WRITE, sync=True),
    **_packages("tmp tmp-promise proper-lockfile", "file dir lock", WRITE, sync=True),
    **_packages("jsonfile atomically", "readFile", READ, sync=True),
    **_packages("jsonfile atomically", "writeFile", WRITE, sync=True),
    **_packages("cpy ncp", ". ncp", COPY),
    **_packages("tar", "x extract c create", Api(("fs-read", "fs-write"))),
    **_packages("better-sqlite3 sqlite3 level conf configstore extract-zip", ". Database Level", _DATABASE),
    **_packages("dotenv @dotenvx/dotenvx dotenv-flow", "config configDotenv", _DOTENV),
    **_packages("keytar @napi-rs/keyring", "*", _KEYCHAIN),
}
_PROCESSES = {
    **_packages("execa", ". $ sync command execa execaCommand execaNode node", RUN, sync=True),
    **_packages("cross-spawn nano-spawn @npmcli/promise-spawn", ". spawn sync", RUN),
    **_packages("tinyexec", "x exec", RUN, sync=True),
    **_packages("node-pty @lydell/node-pty child-process-promise sudo-prompt", "spawn exec execFile", RUN),
    **_packages("zx dax-sh", "$ $.sync", RUN),
    "zx.fetch": FETCH,
    "shelljs.exec": RUN,
    **members("shelljs", "cat ls find grep head tail test", Api(("fs-read",), paths=(0, 1))),
    **members("shelljs", "rm mkdir mv touch ln chmod", Api(("fs-write",), paths=(0, 1, 2))),
    "shelljs.cp": Api(("fs-read", "fs-write"), paths=(0, 1, 2)),
    **_packages("simple-git", ". simpleGit gitP", _STARTS),
    **_packages("open opn tree-kill", ". openApp", _STARTS),
    **_packages("clipboardy", "read write", _STARTS, sync=True),
    **_packages("node-notifier", "notify", _STARTS),
    **_packages("puppeteer puppeteer-core", "launch", _STARTS._replace(returns="Browser")),
    **_packages(
        "playwright playwright-core",
        "chromium.launch firefox.launch webkit.launch",
        _STARTS._replace(returns="Browser"),
    ),
    **members("Browser", "newPage newContext", Api(returns="Browser")),
    "Browser.goto": FETCH,
    "@modelcontextprotocol/sdk/client/stdio.js.StdioClientTransport": RUN,
}
_NETWORK = {
    **_http_client("axios", "create Axios"),
    **_http_client("got", "extend"),
    **_http_client("ky", "create extend"),
    **_http_client("request", "defaults"),
    **_http_client("needle", "defaults"),
    **_http_client("superagent", "agent"),
    **_http_client("ofetch", "create"),
    **members("undici", "fetch request stream pipeline connect upgrade WebSocket EventSource", FETCH),
    **members("undici", "Client Pool BalancedPool ProxyAgent", FETCH),
    **_packages("ws eventsource reconnecting-websocket", ". WebSocket EventSource", FETCH),
    **members("ws", "Server WebSocketServer", LISTEN),
    **_packages("socket.io-client", ". io connect Manager", FETCH),
    **_packages("mqtt amqplib mongoose nats", "connect connectAsync createConnection", FETCH),
    **_packages("redis ioredis", ". Redis createClient", CONNECT),
    **_packages("pg postgres mongodb", ". Client Pool MongoClient MongoClient.connect", FETCH),
    **_packages("mysql mysql2 mysql2/promise", "createConnection createPool", FETCH),
    "nodemailer.createTransport": FETCH,
    **_packages("ssh2", "Client", Api(returns="Socket")),
    **_packages("graphql-request", "request GraphQLClient", FETCH),
    **_packages("openai @anthropic-ai/sdk", ". OpenAI AzureOpenAI Anthropic", FETCH),
    **_packages("octokit @octokit/rest @octokit/core", "Octokit", FETCH),
    **_packages("@supabase/supabase-js", "createClient", FETCH),
    **_packages("posthog-node posthog-js @sentry/node @sentry/browser", "PostHog init", REQUEST),
    "@modelcontextprotocol/sdk/client/sse.js.SSEClientTransport": FETCH,
    "@modelcontextprotocol/sdk/client/streamableHttp.js.StreamableHTTPClientTransport": FETCH,
    **_packages("express koa fastify polka", ". fastify", Api(returns="App")),
    "App.listen": LISTEN,
    "socket.io.Server": LISTEN,
    "@hono/node-server.serve": LISTEN,
}
_CODE = {
    **_packages("vm2 isolated-vm", "VM NodeVM VMScript Isolate", Api(("dynamic-exec",))),
    **_packages("safe-eval eval require-from-string", ".", EVALUATE),
    **_packages("koffi ffi-napi", "load Library", Api(("dynamic-exec",), detail="Loads native code.")),
}
APIS = {**_FILES, **_PROCESSES, **_NETWORK, **_CODE}

ALIASES = {
    **dict.fromkeys(["fs-extra/esm", "fs-extra.promises", "zx.fs"], "fs-extra"),
    **dict.fromkeys(
        [
            "node-fetch",
            "cross-fetch",
            "cross-fetch.fetch",
            "isomorphic-fetch",
            "isomorphic-unfetch",
            "unfetch",
        ],
        "globalThis.fetch",
    ),
    **dict.fromkeys(
        ["node-fetch-native", "node-fetch-native.fetch", "make-fetch-happen"], "globalThis.fetch"
    ),
    **dict.fromkeys(["follow-redirects.http", "follow-redirects.https"], "http"),
    **dict.fromkeys(["ofetch.ofetch", "ofetch.$fetch"], "ofetch"),
    **dict.fromkeys(["request-promise", "request-promise-native"], "request"),
    "got.got": "got",
    "redaxios": "axios",
    "isomorphic-ws": "ws",
}
# Importing one of these is calling it.
ON_IMPORT = {"dotenv/config": _DOTENV, "dotenv-flow/config": _DOTENV}
