class {{ name }}:
{{ docs }}{% if !docs.is_empty() %}
{% endif -%}
{% if is_root %}    def __init__(
        self,
        *,
        bin: {{ text }} | PathLike[{{ text }}] | None = None,
        env: Mapping[{{ text }}, {{ text }}] | None = None,
        profile: {{ text }} | None = None,
        token: {{ text }} | Omit = OMIT,
        secrets: Mapping[{{ text }}, {{ text }}] | Omit = OMIT,
        base_url: {{ text }} | None = None,
        settings: Mapping[{{ text }}, Any] | None = None,
        on_notice: Callable[[Notice], Any] | None = None,
    ) -> None:
        """Set up a client. Nothing starts until its first call.

        Args:
            bin: The binary's path. By default the one that came with this package, if any, or the one on `PATH`.
            env: Variables to set on top of this process's.
            profile: The profile whose settings and login are used.
            token: The credential to send. No login or profile of this machine is then used.
            secrets: The same for an API that takes several, each under its name.
            base_url: The API's address.
            settings: Values for the CLI's settings, by key.
            on_notice: Is given the notices of every call.
        """
        self._cli = {{ flavour }}Cli(
            bin=bin,
            env=env,
            profile=profile,
            token=token,
            secrets=secrets,
            base_url=base_url,
            settings=settings,
            on_notice=on_notice,
        )

    {% if is_async %}async {% endif %}def __{% if is_async %}a{% endif %}enter__(self) -> Self:
        return self

    {% if is_async %}async {% endif %}def __{% if is_async %}a{% endif %}exit__(self, *_: {{ object }}) -> None:
        {% if is_async %}await {% endif %}self._cli.close()
{%- if has_close %}

    {% if is_async %}async {% endif %}def close(self) -> None:
        """End the binary once its calls are through, unless another client uses it too."""
        {% if is_async %}await {% endif %}self._cli.close()
{%- endif %}
{%- for group in groups %}

    @_cached_property
    def {{ group.attribute }}(self) -> {{ group.class }}:
        from .{{ group.module }} import {{ group.class }}

        return {{ group.class }}(self._cli)
{%- endfor %}
{%- else %}    def __init__(self, cli: {{ flavour }}Cli) -> None:
        self._cli = cli
{%- for group in groups %}
        self.{{ group.attribute }} = {{ group.class }}(self._cli)
{%- endfor %}
{%- endif %}
{% for method in methods %}
{%- for overload in method.overloads %}
    @_overload
    {% if method.is_async %}async {% endif %}def {{ method.name }}(
        self,
{%- for parameter in overload.parameters %}
        {{ parameter }},
{%- endfor %}
    ) -> {{ overload.returns }}: ...
{% endfor %}
    {% if method.is_async %}async {% endif %}def {{ method.name }}(
        self,
{%- for parameter in method.signature.parameters %}
        {{ parameter }},
{%- endfor %}
    ) -> {{ method.signature.returns }}:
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
