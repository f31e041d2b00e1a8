# The server alone, without the tracing and metrics that ogen adds by default.
generator:
  features:
    disable_all: true
    enable: [paths/server]
