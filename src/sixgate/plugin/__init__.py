"""From a spec to a package, its manifest and its patch."""
