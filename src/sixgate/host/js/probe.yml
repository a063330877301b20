- insert:
    - id: sixgate-probe
      name: /opt/sixgate/probe.mjs
# The tool registry waits for the probe, so that no tool is registered unseen.
- id: tools
  inject: [sixgateProbe]
