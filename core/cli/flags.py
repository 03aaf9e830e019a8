"""Options as flags."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from ..options import Form, Option

_PREFIX = "option_"
_METAVARS = {
    Form.INTEGER: "N",
    Form.SIZE: "WxH",
    Form.SHARES: "NAME=SHARE,...",
    Form.PAIRS: "A=B",
    Form.FILE_NAME: "NAME",
}


def add_flags(parser: argparse._ActionsContainer, options: Iterable[Option]) -> None:
    for option in options:
        how: dict[str, Any] = {"action": "store_const", "const": not option.default}
        if option.form is not Form.FLAG:
            choices = "/".join(option.choices) if option.form is Form.CHOICE else ""
            how = {
                "action": "append" if option.form in (Form.PAIRS, Form.WORDS, Form.TEXTS) else "store",
                "metavar": choices or option.metavar or _METAVARS.get(option.form, option.form.name),
            }
        names = filter(None, (option.short_flag, option.flag))
        text = option.help.replace("%", "%%")
        parser.add_argument(*names, dest=_PREFIX + option.name, required=option.required, help=text, **how)


def given(arguments: argparse.Namespace, options: Iterable[Option]) -> dict[str, Any]:
    """By name, those of `options` that the command line has, as they were typed."""
    values = {option.name: getattr(arguments, _PREFIX + option.name) for option in options}
    return {name: value for name, value in values.items() if value is not None}
