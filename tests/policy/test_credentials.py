import pytest

from sixgate.policy.credentials import holds_credentials, is_credential_path, matches_credential_path


@pytest.mark.parametrize(
    "path",
    [
        *(
            ".ssh",
            "~/.ssh/work",
            "/root/.aws/sso/cache/a.json",
            "C:\\Users\\a\\.KUBE\\CONFIG",
            "keys/id_ed25519_ci",
        ),
        *(".env", "app/.env.production.local", "prod.env", ".env.bak", "~/.docker/a/../config.json"),
        *(".credentials.yaml", "certs/server.key", "privkey.pem", "signing.p12", "/proc/1/environ"),
    ],
)
def test_credentials(path):
    assert is_credential_path(path)


@pytest.mark.parametrize(
    "path",
    [
        *(
            "",
            "~/.ssh/id_rsa.pub",
            ".env.example",
            ".env.local.sample",
            ".env.d.ts",
            "process.env",
            ".env/bin/pip",
        ),
        *(".docker/Dockerfile", "config.json", "ssh", ".sshrc", "cache.key", "cert.pem", "public_key.pem"),
    ],
)
def test_look_alikes(path):
    assert not is_credential_path(path)


def test_patterns_must_aim_at_a_credential():
    assert all(map(matches_credential_path, ["~/.aw?/cred*", ".env*", "id_*", "~/.kube/*", "~/.[^b]etrc"]))
    assert not any(map(matches_credential_path, ["*", "**/*.json", "*/config", "~/.ssh/*.pub", "?env"]))


def test_folders_that_hold_credentials():
    assert [holds_credentials(folder) for folder in (".docker", ".config/gh/", ".config")] == [
        True,
        True,
        False,
    ]
