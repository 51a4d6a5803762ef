"""Frozen dataclasses that are quick to define, since every command defines dozens as it starts.

`@dataclass(frozen=True)` compiles six methods for each class. Here only `__init__` is compiled,
and the others are shared. `fields`, `replace`, `asdict` and `field` work as they do there.
"""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Make a class a frozen dataclass, which is compared and hashed by its fields.

    >>> @frozen
    ... class Capo:
    ...     fret: int = 0
    >>> Capo(2), Capo(2) == Capo(fret=2)
    (Capo(fret=2), True)
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass would work one out, slowly
    own = fields(dataclass(init=False, repr=False, eq=False)(cls))  # type: ignore[arg-type]
    compared = _getter([each.name for each in own if each.compare])
    hashed = _getter([each.name for each in own if each.compare and each.hash is not False])

    def equals(self: T, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    methods = {
        "__init__": _initializer(cls, own),
        "__eq__": equals,
        "__hash__": lambda self: hash(hashed(self)),
        "__repr__": _shown,
        "__setattr__": _refuse,
        "__delattr__": _refuse,
    }
    for name, method in methods.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


def _getter(names: Sequence[str]) -> Callable[[object], object]:
    return attrgetter(*names) if names else lambda _value: ()


def _initializer(cls: type, own: Sequence[Field[Any]]) -> Callable[..., None]:
    """It is compiled so that Python itself matches the arguments to the fields."""
    scope: dict[str, Any] = {"MISSING": MISSING}
    parameters, body = ["self"], ["_values = self.__dict__"]
    for each in own:
        name = each.name
        if each.default_factory is not MISSING:
            scope[f"_new_{name}"] = each.default_factory
            parameters.append(f"{name}=MISSING")
            body.append(f"_values[{name!r}] = _new_{name}() if {name} is MISSING else {name}")
        else:
            scope[f"_usual_{name}"] = each.default
            parameters.append(name if each.default is MISSING else f"{name}=_usual_{name}")
            body.append(f"_values[{name!r}] = {name}")
    if hasattr(cls, "__post_init__"):
        body.append("self.__post_init__()")
    exec(f"def __init__({', '.join(parameters)}): {'; '.join(body)}", scope)
    initializer: Callable[..., None] = scope["__init__"]
    initializer.__qualname__ = f"{cls.__qualname__}.__init__"
    return initializer


def _shown(self: Any) -> str:
    values = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(values)})"


def _refuse(self: object, name: str, _value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r} of a {type(self).__name__}")
