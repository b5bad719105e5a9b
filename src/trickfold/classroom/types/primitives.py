"""Descriptors for numbers, strings, exceptions and type variables."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_letters, ascii_lowercase, digits
from typing import Annotated, Any

from trickfold.classroom.types.descriptor import (
    SML_HARNESS,
    DescriptorIdLookup,
    Scope,
    TypeDescriptor,
    TypeMismatchError,
    combinator,
)
from trickfold.classroom.types.random_source import MAX_CASE_SIZE, RandomSource
from trickfold.classroom.types.values import EncodedValue, get_children

SMALL_INTS = (
    *(0, 1, 2, -1, 3, 4, 5, -2, 6, 7, 10, -3, 8),
    *(9, -7, 11, 12, 13, 17, 20, -10, 15, 25, 16, 21),
)
MAX_GENERATED_INT = 1_000_000
_LETTERS = "aabbcAB  zZ019,.-\"'\\"
ALPHABETS = (ascii_lowercase, ascii_letters + " ", "".join(map(chr, range(32, 127))))

Char = Annotated[str, "one character"]
"""A string of one character, which is SML's `char`."""

ARGUMENT_EXCEPTION = type("Exception", (Exception,), {})("unknown")
"""The argument for an `Exception` parameter. A solution has no other way to obtain it."""


def decode_scalar(encoded: EncodedValue, scope: Scope) -> Any:
    return encoded


def require_exact_type(expected_type: type, value: object) -> Any:
    """Return `value`. Raise `TypeMismatchError` unless its type is exactly `expected_type`.

    Subclasses are rejected, so `True` is not an `int` although `True == 1`.
    """
    if type(value) is not expected_type:
        raise TypeMismatchError(value)
    return value


def build_harness_codec(name: str) -> tuple[str, str]:
    return f"{SML_HARNESS}.read{name} t'", f"{SML_HARNESS}.write{name} v'"


def format_sml_number(number: float) -> str:
    return repr(number).replace("-", "~").replace("e+", "e")


def shrink_sequence[Items: (str, tuple[EncodedValue, ...])](items: Items) -> Iterator[Items]:
    """Yield `items` with one chunk removed: all of it, each half, each quarter, and so on.

    Chunk lengths 1 to 4 are always included, so that a whole trick can be removed.
    """
    halved_lengths: list[int] = [len(items) >> shift for shift in range(len(items).bit_length())]
    for chunk_length in sorted({*halved_lengths, *range(1, min(4, len(items)) + 1)}, reverse=True):
        for start in range(0, len(items), chunk_length):
            yield items[:start] + items[start + chunk_length :]


def shrink_int(number: int) -> Iterator[int]:
    """Yield 0, half of `number`, and then values successively closer to `number`."""
    sign, step = (1 if number > 0 else -1), abs(number)
    while step:
        yield number - sign * step
        step //= 2


@combinator
def build_int_type() -> TypeDescriptor:
    def generate(source: RandomSource, size: int) -> int:
        sample = source.generate_float()
        if source.is_dense and not source.is_argument:
            return source.choose((1, 2))
        if source.int_bound and sample > 0.3:
            return _generate_large_int(source)
        nearby = list(source.suggest_ints()) if source.is_argument and sample < 0.5 else []
        if not nearby and sample < (0.65 if source.is_argument else 0.25):
            literals = source.constants.ints
            nearby = [*literals, *literals, *(-number for number in literals)]
        if nearby:
            return source.choose(nearby) + source.choose((-1, 0, 0, 1))
        return source.choose(SMALL_INTS[: 3 + 3 * size])

    return TypeDescriptor(
        python="int",
        sml="int",
        generate=generate,
        decode=decode_scalar,
        encode=lambda value, scope: require_exact_type(int, value),
        format_python=repr,
        format_sml=format_sml_number,
        codec=lambda get_id: build_harness_codec("Int"),
        shrink=shrink_int,
        suggest_ints=lambda source, number: [number],
        get_successor=lambda number: number + 1,
    )


def _generate_large_int(source: RandomSource) -> int:
    """Return a bounded large int: arbitrary, round, a perfect square or a power of two."""
    number = source.generate_int(1, min(source.int_bound, MAX_GENERATED_INT))
    rounded = round(number, 1 - min(len(str(number)), 3))
    special = (rounded, int(number**0.5) ** 2, 1 << (number.bit_length() - 1))
    return source.choose((number, number, number, number, -number, *special))


@combinator
def build_float_type() -> TypeDescriptor:
    def generate(source: RandomSource, size: int) -> float:
        """Return a multiple of 1/8, or a value near a tolerance in the reference solution.

        Eighths add and multiply exactly, so correct results agree even on a boundary.
        """
        if source.constants.float_deltas and source.generate_float() < 0.4:
            nearby: float = source.choose(source.generated_values.get(FLOAT) or [0.0])
            return nearby + source.choose((1, -1)) * source.choose(source.constants.float_deltas)
        integer_part = source.generate_value(INT, size)
        assert isinstance(integer_part, int)
        return integer_part + source.choose((0, 0, 0, 4, 4, 2, 6, 1, 5)) / 8

    def encode(value: object, scope: Scope) -> float:
        return float(value) if type(value) is int else require_exact_type(float, value)

    def generate_result(source: RandomSource, arguments: EncodedValue) -> float:
        """Return a result continuous in the float `arguments`, so rounding error stays small."""
        floats: list[float] = [
            argument for argument in get_children(arguments) if isinstance(argument, float)
        ]
        slopes = [source.choose((0.5, 1.0, -1.0, 2.0, 0.25)) * argument for argument in floats]
        nonlinear_term = abs(floats[0]) * source.choose((0.0, 0.5, -0.25)) if floats else 0.0
        others = [
            argument for argument in get_children(arguments) if not isinstance(argument, float)
        ]
        source.random.seed(f"{source.generate_float()} {others}")
        return float(sum(slopes) + nonlinear_term + generate(source, 2))

    return TypeDescriptor(
        python="float",
        sml="real",
        generate=generate,
        decode=decode_scalar,
        encode=encode,
        format_python=repr,
        format_sml=format_sml_number,
        codec=lambda get_id: build_harness_codec("Real"),
        shrink=lambda real: [
            candidate
            for candidate in (0.0, 1.0, float(int(real / 2)), float(int(real)))
            if abs(candidate) < abs(real)
        ],
        get_successor=lambda real: real + 1,
        generate_result=generate_result,
    )


def _format_sml_string(text: str) -> str:
    def escape_byte(byte: int) -> str:
        if chr(byte) in '"\\':
            return "\\" + chr(byte)
        return chr(byte) if 32 <= byte < 127 else f"\\{byte:03}"

    return '"' + "".join(map(escape_byte, text.encode(errors="replace"))) + '"'


@combinator
def build_str_type() -> TypeDescriptor:
    def generate_fragment(source: RandomSource) -> str:
        literals = source.constants.strings
        return source.choose((*literals, *literals, source.choose(_LETTERS)))

    def generate(source: RandomSource, size: int) -> str:
        previous = source.generated_values.get(STR)
        if source.is_dense:
            length = (
                len(previous[0])
                if previous and source.generate_float() < 0.5
                else source.generate_length(size)
            )
            return "".join(source.choose("ab") for _ in range(length))
        if previous and source.generate_float() < source.reuse_probability:
            return "".join(source.permute(source.choose(previous)))
        if source.constants.strings and source.generate_float() < 0.3:
            return "".join(generate_fragment(source) for _ in range(source.choose((1, 1, 2, 3))))
        if size > MAX_CASE_SIZE // 2 and source.generate_float() < 0.4:
            return " ".join(
                str(source.generate_value(STR, 3)) for _ in range(source.generate_int(1, size))
            )
        common_letters = _LETTERS[: 3 * size + 3]
        letters = source.choose(
            (
                common_letters,
                common_letters,
                common_letters,
                common_letters,
                common_letters,
                common_letters,
                digits,
                *ALPHABETS,
            )
        )
        return "".join(source.choose(letters) for _ in range(source.generate_length(size)))

    def suggest_ints(source: RandomSource, text: str) -> list[int]:
        prefix = text[: source.generate_int(0, len(text))]
        return [len(text), *source.constants.compute_metrics(STR, prefix)]

    return TypeDescriptor(
        python="str",
        sml="string",
        generate=generate,
        decode=decode_scalar,
        encode=lambda value, scope: require_exact_type(str, value),
        format_python=repr,
        format_sml=_format_sml_string,
        codec=lambda get_id: build_harness_codec("String"),
        shrink=shrink_sequence,
        suggest_ints=suggest_ints,
    )


@combinator
def build_char_type() -> TypeDescriptor:
    def generate(source: RandomSource, size: int) -> str:
        case_characters = "".join(source.generated_values.get(STR, ()))
        solution_characters = "".join(source.constants.strings)
        letters = _LETTERS[: 3 * size + 3]
        return source.choose(
            source.choose((case_characters, solution_characters, letters)) or letters
        )

    def encode(value: object, scope: Scope) -> str:
        if len(text := require_exact_type(str, value)) != 1:
            raise TypeMismatchError(value)
        return str(text)

    return replace(
        STR,
        python="Char",
        sml="char",
        generate=generate,
        encode=encode,
        format_sml=lambda text: "#" + _format_sml_string(text),
        codec=lambda get_id: build_harness_codec("Char"),
        shrink=lambda text: [] if text == "a" else ["a"],
        enumerate_values=lambda ancestors: [chr(code) for code in range(32, 127)],
        suggest_ints=lambda source, text: [],
        is_valid=lambda text: len(text) == 1,
        get_successor=lambda text: chr(ord(text) + 1) if text < "~" else " ",
        python_preamble=("Char = str  # a string of one character",),
    )


@combinator
def build_exception_type() -> TypeDescriptor:
    def build_codec(get_id: DescriptorIdLookup) -> tuple[str, str]:
        return f"{SML_HARNESS}.Unknown", f"{SML_HARNESS}.writeInt 0"

    return TypeDescriptor(
        python="Exception",
        sml="exn",
        generate=lambda source, size: 0,
        decode=lambda encoded, scope: ARGUMENT_EXCEPTION.with_traceback(None),
        encode=lambda value, scope: 0,
        format_python=lambda encoded: repr(ARGUMENT_EXCEPTION),
        format_sml=lambda encoded: 'Fail "unknown"',
        codec=build_codec,
        enumerate_values=lambda ancestors: [0],
    )


INT, FLOAT, STR = build_int_type(), build_float_type(), build_str_type()
CHAR, EXCEPTION = build_char_type(), build_exception_type()


@combinator
def build_type_variable(name: str, allows_equality: bool) -> TypeDescriptor:
    """Return the descriptor of a type variable, for display. Test cases use concrete types."""
    return replace(
        INT,
        python=name,
        sml=("''" if allows_equality else "'") + name.lower().strip("_"),
    )
