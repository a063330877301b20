"""`--with`: other plugins that are there before the one under test."""

from collections.abc import Iterator, Sequence

import anyio.to_thread

from sixgate.errors import TroubleError
from sixgate.gates.baseline import HEALTHY_STATES, Baseline, observe
from sixgate.gates.job import Options
from sixgate.gates.t0_static import unreadable
from sixgate.gates.t1_install import install, run_scripts
from sixgate.host.profile import Profile
from sixgate.plugin.package import Package
from sixgate.plugin.spec import canonical


async def install_first(
    others: Sequence[Package], profile: Profile, copy: Profile, options: Options, empty: Baseline
) -> Baseline:
    """They boot in `copy`, because the profile goes online again and must hold nothing that they wrote."""
    named = " and ".join(map(canonical, options.others))
    found = next(filter(None, map(unreadable, others)), None)
    found = found or (await install(profile, others, options, empty.dsh_version))[0]
    if not found:
        await anyio.to_thread.run_sync(profile.copy_to, copy)
        found = (await run_scripts(copy))[0] if options.allow_scripts else None
    if found:
        raise TroubleError(f"{named} cannot be installed first: {found.reason}")
    return await observe(copy, f"DSH with {named}")


def already_broken(empty: Baseline, with_others: Baseline) -> Iterator[str]:
    for key, state in with_others.states.items():
        if state not in (*HEALTHY_STATES, empty.states.get(key)):
            yield f'With the --with plugins alone, the entry "{key}" is not active.'
