"""A pickle read as plain data. Nothing that it names is imported or called.

Even with stand-ins for classes, a few bytes can make `pickle.Unpickler` take all memory or crash.
"""

import pickletools
from dataclasses import dataclass, field
from typing import Any

_NUMBERS = {"BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT"}
_LITERALS = _NUMBERS | {"BINUNICODE", "SHORT_BINUNICODE", "BINBYTES", "SHORT_BINBYTES", "NONE"}
_EMPTY = {"EMPTY_DICT": dict, "EMPTY_LIST": list, "EMPTY_SET": list, "EMPTY_TUPLE": tuple}
_TUPLE_SIZES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_MAPPINGS = {"OrderedDict", "AttributeDict", "defaultdict"}


@dataclass(frozen=True)
class Name:
    """A class or function that the pickle names."""

    module: str
    name: str

    def __str__(self) -> str:
        return f"{self.module}.{self.name}"


@dataclass(eq=False, repr=False)
class Call:
    """An object that unpickling would make."""

    of: Name
    arguments: tuple[Any, ...]
    state: dict[Any, Any] = field(default_factory=dict)


PERSISTENT_ID = Name("pickle", "persistent_id")


def read_pickle(content: bytes) -> tuple[Any, list[Name]]:
    """The pickle's value and everything that it names. Raises ValueError if it is malformed."""
    machine = _Machine()
    try:
        for opcode, argument, _ in pickletools.genops(content):
            machine.step(opcode.name, argument)
        return machine.stack.pop(), machine.names
    except (LookupError, TypeError, AttributeError, DeprecationWarning):
        raise ValueError("its instructions do not fit together") from None


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.names: list[Name] = []
        self._below_marks: list[list[Any]] = []
        self._memo: dict[int, Any] = {}

    def step(self, opcode: str, argument: Any) -> None:
        if opcode in ("BINPUT", "LONG_BINPUT", "MEMOIZE"):
            self._memo[len(self._memo) if argument is None else argument] = self.stack[-1]
        elif opcode == "MARK":
            self._below_marks.append(self.stack)
            self.stack = []
        elif opcode in ("APPEND", "APPENDS", "ADDITEMS"):
            items = self._take(1 if opcode == "APPEND" else None)
            self.stack[-1].extend(items)
        elif opcode in ("SETITEM", "SETITEMS"):
            self._set_items(self._take(2 if opcode == "SETITEM" else None))
        elif opcode == "BUILD":
            state = self.stack.pop()
            if isinstance(self.stack[-1], Call) and isinstance(state, dict):
                self.stack[-1].state = state
        elif opcode not in ("PROTO", "FRAME", "STOP"):
            value = self._value(opcode, argument)
            self.stack.append(value)

    def _value(self, opcode: str, argument: Any) -> Any:
        if opcode in _LITERALS:
            return argument
        if opcode in ("BINGET", "LONG_BINGET"):
            return self._memo[argument]
        if opcode in ("NEWTRUE", "NEWFALSE"):
            return opcode == "NEWTRUE"
        if opcode in _EMPTY:
            return _EMPTY[opcode]()
        if opcode in ("TUPLE", "FROZENSET", *_TUPLE_SIZES):
            return self._take(_TUPLE_SIZES.get(opcode))
        if opcode in ("GLOBAL", "STACK_GLOBAL"):
            return self._name(*(argument.split(" ") if argument else self._take(2)))
        if opcode == "BINPERSID":
            return Call(PERSISTENT_ID, self.stack.pop())
        if opcode in ("REDUCE", "NEWOBJ"):
            of, arguments = self._take(2)
            if not isinstance(of, Name) or not isinstance(arguments, tuple):
                raise ValueError("it calls something that is not a class")
            return {} if of.name in _MAPPINGS else Call(of, arguments)
        raise ValueError(f"it has the instruction {opcode}, which PyTorch does not write")

    def _take(self, count: int | None) -> tuple[Any, ...]:
        """The top `count` values, or all that are above the last mark."""
        if count is None:
            taken, self.stack = self.stack, self._below_marks.pop()
            return tuple(taken)
        return tuple(reversed([self.stack.pop() for _ in range(count)]))

    def _name(self, module: Any, name: Any) -> Name:
        if not isinstance(module, str) or not isinstance(name, str):
            raise ValueError("it names a class by something that is not text")
        self.names.append(Name(module, name))
        return self.names[-1]

    def _set_items(self, items: tuple[Any, ...]) -> None:
        if not isinstance(self.stack[-1], dict):
            raise ValueError("it sets items of something that is not a dictionary")
        # A model is described under text keys alone, and hashing any other key can take without end.
        pairs = zip(items[::2], items[1::2], strict=True)
        self.stack[-1].update(pair for pair in pairs if isinstance(pair[0], str))
