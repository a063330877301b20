"""What the bundle runs. It is packed beside copies of sixgate and its libraries, and uses no others."""

import json
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).parent
    packed = json.loads((here.parent / "package.json").read_bytes())["sixgate"]
    if packed["python"]["abi"] != EXTENSION_SUFFIXES[0]:
        sys.exit(f"{sys.executable} is not the kind of Python that the bundle was installed with")
    sys.path.insert(0, str(here))

    from sixgate.bundle.child import serve

    serve(packed["build"])
