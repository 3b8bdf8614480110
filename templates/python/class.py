class {{ name }}:
{{ docs }}{% if !docs.is_empty() %}
{% endif -%}
{% if is_root %}    def __init__(
        self,
        *,
        bin: str | PathLike[str] | None = None,
        env: Mapping[str, str] | None = None,
        profile: str | None = None,
    ) -> None:
        """Set up a client.

        Args:
            bin: The binary's path. By default it is looked for on `PATH`.
            env: Variables to set on top of this process's.
            profile: The profile whose settings and login are used.
        """
        self._cli = {{ flavour }}Cli(bin, env, profile)
{%- else %}    def __init__(self, cli: {{ flavour }}Cli) -> None:
        self._cli = cli
{%- endif %}
{%- for (attribute, class) in groups %}
        self.{{ attribute }} = {{ class }}(self._cli)
{%- endfor %}
{% for method in methods %}
    {% if method.is_async %}async {% endif %}def {{ method.name }}(
        self,
{%- for parameter in method.parameters %}
        {{ parameter }},
{%- endfor %}
    ) -> {{ method.returns }}:
{{ method.docs }}        return {% if method.is_async %}await {% endif %}self._cli.{{ method.runner }}(
            {{ method.command }},
{%- if method.entries.len() < 3 %}
            {{ "{" }}{{ method.entries.join(", ") }}},
{%- else %}
            {
{%- for entry in method.entries %}
                {{ entry }},
{%- endfor %}
            },
{%- endif %}
            {{ method.options }},
        )
{% endfor %}
