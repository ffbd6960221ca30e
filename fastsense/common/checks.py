"""Checks of the values that users give for settings."""

from numbers import Integral, Real

from fastsense.errors import SettingsError


def check_whole(name: str, value: int, least: int, most: int) -> None:
    if not (is_number(value, Integral) and least <= value <= most):
        raise SettingsError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def check_real(name: str, value: float, least: float, most: float) -> None:
    if not (is_number(value, Real) and least <= value <= most):
        raise SettingsError(f"{name} must be a number from {least} to {most}, not {value!r}.")


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise SettingsError(f"{name} must be True or False, not {value!r}.")


def is_number(value: object, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
