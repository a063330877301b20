import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixgate.policy.secrets import REDACTED, is_secret_name, redact

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
BODY = "Zq7Lm2Xv9Rt4Kp8Wn3Hs6Jd1Fb5Gc0YaEu7Io2Tx"
PREFIXES = [
    "sk-",
    "sk-ant-api03-",
    "sk_live_",
    "ghp_",
    "github_pat_",
    "glpat-",
    "npm_",
    "hf_",
    "xoxb-",
    "AIza",
    "LTAI",
]
PLACES = [
    "API_KEY=@@",
    "export DB_PASSWORD='@@'",
    'set "CLIENT_SECRET=@@"',
    "$env:GH_TOKEN = '@@'",
    "ENV NPM_TOKEN @@",
    "aws configure set aws_secret_access_key @@",
    '{"apiKey": "@@", "region": "north"}',
    json.dumps({"command": 'echo \'{"password": "@@"}\''}),
    json.dumps({"content": "A=1\nTOKEN=@@\nB=2"}),
    "password: @@",
    "  password: two words @@\r",
    "password: |\n    first\n    @@\nnext: 1",
    "- name: DB_PASSWORD\n  value: @@",
    "password = first @@",
    "12:   password: two words @@",
    "8: password: |\n9:   first\n10:   @@",
    "8: - name: DB_PASSWORD\n9:   value: @@",
    'api_key: str = "@@"',
    'os.environ["OPENAI_API_KEY"] = "@@"',
    "'secret' => '@@',",
    'PASSWORD="it\\"s @@"',
    "PASSWORD=it's@@",
    "//packages.example/:_authToken=@@",
    "login --password @@",
    "login --api-key=@@",
    "postgres://app:@@@db.example/main",
    "redis://:p@ss@@@cache.example",
    "https://api.example/v1?access_token=@@",
    "curl -H 'Authorization: Bearer @@' https://api.example",
    "Authorization: Basic @@",
    "Cookie: theme=dark; session=@@",
    "curl -u admin:@@ https://api.example",
    "mysql -h db -p@@ shop",
    "<password>@@</password>",
    "Server=db;Password=@@;",
    "my password is @@",
    "数据库密码是@@，别外传",
]


@pytest.mark.parametrize(
    "name",
    """API_KEY apiKey x-api-key KEY DEEPSEEK_API_KEY PET_TOKEN PGPASSWORD MYSQL_PWD DB_PASS client_secret
    SECRET_KEY_BASE AWS_ACCESS_KEY_ID GITHUB_PAT _authToken OPENAI_API_KEY_2 TOKEN_PROD SENTRY_DSN
    privateKey Authorization APIKEY""".split(),  # noqa: SIM905
)
def test_secret_names(name):
    assert is_secret_name(name)


@pytest.mark.parametrize(
    "name",
    """HOME PATH PWD OLDPWD DSH_HOME LOG_LEVEL MAX_TOKENS TOKEN_FILE tokenizer AUTHOR SSH_AUTH_SOCK KEYBOARD
    monkey BYPASS PUBLIC_KEY primaryKey nextPageToken USE_AUTH PASSWORD_MIN_LENGTH 名字""".split(),  # noqa: SIM905
)
def test_ordinary_names(name):
    assert not is_secret_name(name)


@pytest.mark.parametrize("place", PLACES)
def test_a_value_is_known_by_its_place(place):
    redacted = redact(place.replace("@@", "hunter2-x9", 1))
    assert "hunter2" not in redacted
    assert REDACTED in redacted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TOKEN=abc123 npm test", "TOKEN=[REDACTED] npm test"),
        ('{"token": "abc", "user": "li"}', '{"token": "[REDACTED]", "user": "li"}'),
        ("postgres://app:pw@db/main", "postgres://app:[REDACTED]@db/main"),
        (f"用sk-{BODY}登录", "用[REDACTED]登录"),
        ("id AKIA" + "A1B2" * 4, "id [REDACTED]"),
        (f"got eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{BODY} back", "got [REDACTED] back"),
    ],
)
def test_only_the_secret_goes(text, expected):
    assert redact(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "const token = process.env.GITHUB_TOKEN",
        'api_key = os.environ["API_KEY"]',
        "token = read_token(path)",
        "export API_KEY=$API_KEY",
        "password: ${{ secrets.PASSWORD }}",
        "def login(password: str) -> None:",
        "if token == other: pass",
        "max_tokens: 4096",
        "sorted(rows, key=len)",
        "PASS: test_login",
        "the token expired and the password is wrong",
        "https://example.com:8080/a@b and git@example.com:a/b.git",
        "postgres://app:${DB_PASSWORD}@db/main",
        "docker run -u 1000:1000 image",
        "task-runner-with-a-long-name-2 sk-learn-is-not-a-token-at-all",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return true',
    ],
)
def test_ordinary_text_is_untouched(text):
    assert redact(text) == text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
@pytest.mark.parametrize("part", [slice(None), slice(3), slice(2, None)], ids=["whole", "head", "tail"])
def test_private_keys_go_even_in_part(newline, part):
    kind = "OPENSSH PRIVATE KEY-----"
    lines = [f"-----BEGIN {kind}", BODY, BODY, BODY, f"-----END {kind}"]
    redacted = redact("key follows: " + newline.join(lines[part]))
    assert redacted.startswith("key follows: ")
    assert BODY[:8] not in redacted


bodies = st.text(string.ascii_letters + string.digits, min_size=36, max_size=60).map(lambda body: f"Q7{body}")
surroundings = st.text(max_size=60) | st.sampled_from(PLACES)


@SEEDED
@given(surroundings, st.sampled_from(PREFIXES), bodies, surroundings)
def test_a_token_survives_in_no_surroundings(before, prefix, body, after):
    assert body not in redact(f"{before} {prefix}{body} {after}")


@SEEDED
@given(surroundings, st.sampled_from(PLACES), bodies, surroundings)
def test_a_placed_value_survives_between_no_lines(before, place, body, after):
    assert body not in redact(f"{before}\n{place.replace('@@', body, 1)}\n{after}")


@SEEDED
@given(st.lists(st.sampled_from(PLACES), max_size=4), bodies)
def test_redacting_twice_changes_nothing_more(places, body):
    once = redact("\n".join(place.replace("@@", body, 1) for place in places))
    assert redact(once) == once
