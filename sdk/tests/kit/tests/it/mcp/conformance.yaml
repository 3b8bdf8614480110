# The checks that do not apply, within scenarios that do.
server:
  # They need a tool that fails for want of a client's capability. Every tool works without any.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # Prompts and resources are not declared.
  - caching:sep-2549-prompts-list-caching-hints
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints
