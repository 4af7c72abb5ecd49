"""Filling in the HTML templates."""

import base64
from typing import Any


def render_template(name: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # A run needs no HTML.

    environment = Environment(
        loader=PackageLoader("mvsub.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template(name).render(**values)
