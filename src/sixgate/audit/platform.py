"""What Node, browsers, Deno, Bun and DSH offer."""

from sixgate.audit.api import (
    CONNECT,
    COPY,
    EVALUATE,
    FETCH,
    LISTEN,
    MOVE,
    NOTHING,
    READ,
    REQUEST,
    RUN,
    WRITE,
    Api,
    members,
)

ENVIRONMENT = "process.env"
REQUIRE = "globalThis.require"
SERVICES = ("fs", "shell", "subprocess", "web", "credentials", "terminals", "ptcRuntime", "codeRuntime")

_LOAD = Api(reading="module", passive=True)
_LOOKUP = Api(("network",), hosts=(0,))
_NATIVE = Api(("dynamic-exec",), detail="Loads native or compiled code.")
_DNS = (
    "lookup lookupService reverse resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx "
    "resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTxt"
)


def file_system(owner: str) -> dict[str, Api]:
    reads = "access exists fstat glob lstat opendir read readdir readFile readlink readv realpath stat statfs"
    writes = (
        "appendFile chmod chown fchmod fchown ftruncate futimes lchmod lchown lutimes mkdir mkdtemp "
        "mkdtempDisposable rm rmdir truncate unlink utimes write writeFile writev"
    )
    return {
        **members(owner, reads, READ, sync=True),
        **members(owner, "createReadStream ReadStream openAsBlob watch watchFile", READ),
        **members(owner, "realpath.native realpathSync.native", READ),
        **members(owner, writes, WRITE, sync=True),
        **members(owner, "createWriteStream WriteStream", WRITE),
        **members(owner, "link rename symlink", MOVE, sync=True),
        **members(owner, "copyFile cp", COPY, sync=True),
        **members(owner, "open", Api(paths=(0,), reading="open", returns="FileHandle"), sync=True),
    }


_NODE = {
    **file_system("fs"),
    **members("FileHandle", "read readFile readLines createReadStream", Api(("fs-read",), passive=True)),
    **members("FileHandle", "write writeFile appendFile createWriteStream", Api(("fs-write",), passive=True)),
    **members("child_process", "exec execFile spawn", RUN, sync=True),
    **members("child_process", "fork ChildProcess", Api(("subprocess",))),
    "cluster.fork": Api(("subprocess",)),
    "process.execve": RUN,
    **members("http", "get request ClientRequest", REQUEST),
    **members("http", "createServer Server", LISTEN),
    "http2.connect": FETCH,
    **members("http2", "createServer createSecureServer", LISTEN),
    **members("net", "connect createConnection", CONNECT),
    **members("net", "createServer Server", LISTEN),
    **members("net", "Socket TLSSocket", Api(returns="Socket")),
    "Socket.connect": CONNECT,
    "dgram.createSocket": Api(("network",), returns="Datagram", detail="Opens a UDP socket."),
    "Datagram.send": Api(("network",), hosts=(2, 4)),
    "Datagram.connect": CONNECT,
    **members("dns", _DNS, _LOOKUP),
    "dns.Resolver": Api(returns="dns"),
    "inspector.open": LISTEN,
    **members("vm", "runInContext runInNewContext runInThisContext compileFunction", EVALUATE),
    **members("vm", "Script createScript SourceTextModule", EVALUATE),
    "repl.start": Api(("dynamic-exec",)),
    "worker_threads.Worker": Api(reading="worker"),
    "module.createRequire": Api(returns=REQUIRE),
    **members("module", "require _load", _LOAD),
    **members("module", "_compile prototype._compile", EVALUATE),
    "module": Api(returns="module"),
    REQUIRE: _LOAD,
    f"{REQUIRE}.main.require": _LOAD,
    **members("process", "getBuiltinModule mainModule.require", _LOAD),
    "process.dlopen": _NATIVE,
    **members("process", "binding _linkedBinding", Api(reading="binding", detail="Uses Node's internals.")),
    "process.loadEnvFile": Api(("fs-read", "credential-access"), paths=(0,), detail="Loads a .env file."),
    **members(ENVIRONMENT, "hasOwnProperty", Api(reading="variable")),
    "sqlite.DatabaseSync": Api(("fs-read", "fs-write"), paths=(0,)),
    "v8.writeHeapSnapshot": WRITE,
}
_WEB = {
    **members("globalThis", "fetch WebSocket WebSocketStream WebTransport EventSource", FETCH),
    "globalThis.navigator.sendBeacon": FETCH,
    "globalThis.RTCPeerConnection": Api(("network",)),
    "globalThis.XMLHttpRequest": Api(returns="XMLHttpRequest"),
    "XMLHttpRequest.open": Api(("network",), urls=(1,)),
    "XMLHttpRequest.send": Api(("network",), detail="Sends a request."),
    **members("globalThis", "Image Audio", Api(returns="Media")),
    "globalThis.importScripts": Api(("network", "dynamic-exec"), urls=(0, 1, 2)),
    "globalThis.eval": EVALUATE,
    "globalThis.Function": Api(("dynamic-exec",), reading="function", passive=True),
    **members("globalThis", "setTimeout setInterval", Api(reading="timer")),
    **members("globalThis.WebAssembly", "instantiate instantiateStreaming Instance", _NATIVE),
}
_OTHER_RUNTIMES = {
    **members("globalThis.Deno", "readFile readTextFile readDir readLink stat lstat", READ, sync=True),
    **members("globalThis.Deno", "writeFile writeTextFile mkdir remove create chmod", WRITE, sync=True),
    **members("globalThis.Deno", "rename symlink", MOVE, sync=True),
    **members("globalThis.Deno", "copyFile", COPY, sync=True),
    **members("globalThis.Deno", "Command run", RUN),
    **members("globalThis.Deno", "connect connectTls", CONNECT),
    **members("globalThis.Deno", "serve listen listenTls", LISTEN),
    **members("globalThis.Deno.env", "get set has delete toObject", Api(reading="variable")),
    "bun.file": READ,
    "bun.write": WRITE,
    **members("bun", "spawn spawnSync $", RUN),
    "bun.connect": CONNECT,
    **members("bun", "serve listen", LISTEN),
}
_DSH = {
    **members("ctx.fs", "readText streamText readBytes readByteRange listDir stat lstat watch", READ),
    **members("ctx.fs", "writeText editText", WRITE),
    **members("ctx.shell", "*", RUN),
    **members("ctx.shell", "resolve", NOTHING),
    **members("ctx.subprocess", "*", RUN),
    **members("ctx.subprocess", "resolveExecutable terminalEnvironment", NOTHING),
    "ctx.terminals.spawn": RUN,
    "ctx.web.fetch": FETCH,
    "ctx.web.search": Api(("network",), detail="Searches the web through DSH."),
    "ctx.credentials.*": Api(("credential-access",), detail="Uses DSH's credential store."),
    "ctx.ptcRuntime.run": Api(("dynamic-exec",)),
    "ctx.codeRuntime.run": Api(("dynamic-exec",)),
    **members("@deepseek-ai/dsh-atomic-write", "writeFileAtomic withFileLock", WRITE),
    **members("@deepseek-ai/dsh-native-command", "runNativeCommand openNativePath revealNativePath", RUN),
    "@deepseek-ai/dsh-lazy-require.createLazyRequire": Api(returns=REQUIRE),
}
APIS = {**_NODE, **_WEB, **_OTHER_RUNTIMES, **_DSH}

# Other names for the same thing.
ALIASES = {
    **dict.fromkeys(["fs/promises", "fs.promises", "graceful-fs", "original-fs", "mz/fs"], "fs"),
    **dict.fromkeys(["dns/promises", "dns.promises"], "dns"),
    **dict.fromkeys(["import.meta.env", "bun.env"], ENVIRONMENT),
    **dict.fromkeys(["globalThis.__require", "globalThis.__non_webpack_require__"], REQUIRE),
    **dict.fromkeys(["import", "import.meta.require"], REQUIRE),
    **dict.fromkeys(["module.Module", "module.constructor"], "module"),
    "http.WebSocket": "globalThis.WebSocket",
    "https": "http",
    "tls": "net",
    "globalThis.Bun": "bun",
}
# Assigning a URL to one of these makes a request.
URL_SETTERS = {
    "Media.src": FETCH,
    "Script.src": Api(("network", "dynamic-exec"), detail="Runs a script from the network."),
    "axios.defaults.baseURL": FETCH,
}
ELEMENTS = {"script": "Script", **dict.fromkeys(["img", "iframe", "audio", "video"], "Media")}
