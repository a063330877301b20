#!/usr/bin/env bash
# Lets the sandbox start on this runner, and names the action's folder and cache key.
set -euo pipefail

if [ "$RUNNER_OS" != Linux ]; then
    echo "::error::sixgate's sandbox needs Linux. Set runs-on to ubuntu-latest."
    exit 1
fi

# Ubuntu 24.04 keeps user namespaces from programs without an AppArmor profile. The setting is
# the whole machine's, so it is changed only on one that is discarded after the job.
setting=kernel.apparmor_restrict_unprivileged_userns
if [ "$(sysctl -n "$setting" 2>/dev/null)" = 1 ]; then
    if [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ]; then
        sudo -n sysctl -w "$setting=0"
    else
        echo "::notice::$setting is 1 on this runner. The sandbox needs it to be 0, or an AppArmor profile for bwrap."
    fi
fi

# The home is in the key because the cached programs record their own paths.
home=$RUNNER_TEMP/sixgate
digest=$(cd "$GITHUB_ACTION_PATH" && { echo "$home $INPUT_DSH"; cat pyproject.toml src/sixgate/host/*.py; } | sha256sum)
{
    echo "home=$home"
    echo "cache-key=sixgate-$RUNNER_ARCH-${digest:0:32}"
} >>"$GITHUB_OUTPUT"
