"""DSH builds, Node and pnpm, a scratch profile, and the probe."""
